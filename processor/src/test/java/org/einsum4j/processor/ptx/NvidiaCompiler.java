package org.einsum4j.processor.ptx;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerCompile;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerCreate;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerDestroy;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerGetErrorLog;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerGetErrorLogSize;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerGetInfoLog;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerGetInfoLogSize;

import jcuda.nvptxcompiler.nvPTXCompilerHandle;

/** NVIDIA's PTX compiler, which ships in JCuda's natives and needs no driver. */
final class NvidiaCompiler {
  private NvidiaCompiler() {}

  /**
   * Gives the compiler's report of registers, stack and spills.
   *
   * @throws IllegalArgumentException with its log, if it refuses the module or warns of anything
   */
  static String compile(String ptx, String architecture) {
    nvPTXCompilerHandle handle = new nvPTXCompilerHandle();
    nvPTXCompilerCreate(handle, ptx.length(), (ptx + "\0").getBytes(US_ASCII));
    try {
      String[] options = {"--gpu-name=" + architecture, "--verbose", "--warning-as-error"};
      boolean accepted = nvPTXCompilerCompile(handle, options.length, options) == 0;
      long[] size = new long[1];
      if (!accepted) {
        nvPTXCompilerGetErrorLogSize(handle, size);
        byte[] log = new byte[(int) size[0] + 1];
        nvPTXCompilerGetErrorLog(handle, log);
        throw new IllegalArgumentException(new String(log, US_ASCII).trim());
      }
      nvPTXCompilerGetInfoLogSize(handle, size);
      byte[] log = new byte[(int) size[0] + 1];
      nvPTXCompilerGetInfoLog(handle, log);
      return new String(log, US_ASCII).trim();
    } finally {
      nvPTXCompilerDestroy(handle);
    }
  }
}
