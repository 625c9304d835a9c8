package com.example;

import org.einsum4j.DoubleTensor;

/** Multiplies matrices that are large enough for SIMD and threads. */
final class Main {
  private Main() {}

  public static void main(String[] args) {
    DoubleTensor ones = DoubleTensor.scalar(1).broadcastTo(200, 200).copy();
    System.out.println("sum " + new SumsImpl().sum(new ProductsImpl().matmul(ones, ones)));
  }
}
