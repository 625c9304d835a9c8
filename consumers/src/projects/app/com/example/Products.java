package com.example;

import org.einsum4j.DoubleTensor;
import org.einsum4j.Einsum;

interface Products {
  @Einsum("ij,jk->ik")
  DoubleTensor matmul(DoubleTensor a, DoubleTensor b);
}
