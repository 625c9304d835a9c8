package com.example;

import org.einsum4j.DoubleTensor;
import org.einsum4j.Einsum;

interface Sums {
  @Einsum("ij->")
  double sum(DoubleTensor a);
}
