package org.einsum4j.kernels;

import static com.google.common.truth.Truth.assertWithMessage;

import org.einsum4j.harness.Compiled;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Measures generated methods. */
final class MethodSizes {
  private MethodSizes() {}

  /** HotSpot never compiles a method of more than 8,000 bytes. */
  static void checkAllCompile(Compiled compiled) {
    compiled
        .classFiles()
        .forEach(
            (name, bytes) ->
                new ClassReader(bytes) {
                  @Override
                  protected void readBytecodeInstructionOffset(int offset) {
                    assertWithMessage("a method of %s", name).that(offset).isLessThan(8000);
                  }
                }.accept(new EveryMethod(), 0));
  }

  /** A reader skips the code of methods that nobody visits. */
  private static final class EveryMethod extends ClassVisitor {
    EveryMethod() {
      super(Opcodes.ASM9);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      return new MethodVisitor(api) {};
    }
  }
}
