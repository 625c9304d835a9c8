package org.einsum4j.internal.cuda;

import org.einsum4j.Addend;
import org.einsum4j.Einsum;
import org.einsum4j.FloatTensor;
import org.einsum4j.Out;

/** What the tests of devices call. {@link CompiledKernels} runs the processor on this file. */
public interface DeviceKernels {
  @Einsum("ij,jk->ik")
  FloatTensor product(FloatTensor a, FloatTensor b);

  @Einsum("ij,jk->ik")
  void addProduct(FloatTensor a, FloatTensor b, @Out @Addend FloatTensor c);

  @Einsum("ij,jk->ik")
  float[][] productAsArrays(float[][] a, FloatTensor b);

  @Einsum("(ij,jk),kl->il")
  FloatTensor chain(FloatTensor a, FloatTensor b, FloatTensor c);

  @Einsum("ij->")
  float sum(FloatTensor a);
}
