package com.example;

import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.einsum4j.Einsum;

@Getter
@RequiredArgsConstructor
abstract class Layer {
  private final double[] weights;

  @Einsum("i,i->")
  abstract double dot(double[] a, double[] b);

  public static void main(String[] args) {
    Layer layer = new LayerImpl(new double[] {3, 4});
    System.out.println("dot " + layer.dot(layer.getWeights(), layer.getWeights()));
  }
}
