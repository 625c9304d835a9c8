package org.einsum4j.executor;

import static com.google.common.truth.Truth.assertThat;
import static org.einsum4j.executor.Anchors.COMPILED;
import static org.einsum4j.executor.Anchors.pack;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The executor catches each kind of fault, when it is put into a kernel that is otherwise right.
 */
class FaultsTest {
  private static final ByteBuffer ZEROS = pack(4, new long[64 * 64]);

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          no barrier before reading | bar.sync\\s+0;                  | ''                | race in shared memory
          a tile never filled       | st.shared.*;                    | ''                | uninitialised shared
          no barrier after reading  | (?s)(bar.sync.*)bar.sync\\s+0;  | $1                | race in shared memory
          two threads, one place    | (st.shared\\S+\\s+)\\[.*?]      | $1[_ZZ7productE4left] | race in shared memory
          a tile too small          | left\\[4096]                    | left[4080]        | of 4080 in shared
          too much shared memory    | left\\[4096]                    | left[45057]       | launch limit
          a tile not aligned        | .align 16                       | .align 4          | misaligned access of 16
          a vector not aligned      | (ld.global.v4.*)]               | $1+4]             | misaligned access of 16
          a sum never cleared       | mov.f32\\s+%f\\d+, 0f00000000;  | ''                | uninitialised register
          an unknown operation      | fma.rn                          | fma.rz            | unknown instruction
          an unknown opcode         | bar.sync\\s+0                   | membar.gl         | unknown instruction
          an undeclared register    | %tid.x                          | %tid.y            | unknown operand %tid.y
          """)
  void inTheProduct(String name, String pattern, String replacement, String message) {
    Anchors broken = COMPILED.edit("product", pattern, replacement);
    assertFault(message, () -> broken.run("product", 4, 256, ZEROS, ZEROS, 64, 64 * 64 * 4));
  }

  @Test
  void removedBarrierThatTheOrderOfWarpsHides() {
    // The last warp reads the partial sums, so they happen to be there already.
    Anchors lastWarpReads =
        COMPILED.edit("blockSums", "(?s)(bar.sync.*?setp.ne.s32[^;]*)0;", "$195;");
    Anchors broken = lastWarpReads.edit("blockSums", "bar.sync\\s+0;", "");
    assertThat(sum(lastWarpReads).getDouble()).isEqualTo(0.0);
    assertFault("race in shared memory: thread 95 reads what thread 32 wrote", () -> sum(broken));
  }

  @ParameterizedTest
  @CsvSource({"bar.sync, 16", "bar.sync, 32", "shfl.sync, 16"})
  void threadsThatLeaveBeforeOthersWait(String opcode, int remaining) {
    String leave = ".reg .pred %gone; setp.ge.u32 %gone, %tid.x, " + remaining + "; @%gone ret; ";
    assertFault("divergent", () -> sum(COMPILED.edit("blockSums", opcode, leave + opcode)));
  }

  @Test
  void twoBarriersInOneWarp() {
    String split =
        ".reg .pred %odd; setp.eq.u32 %odd, %tid.x, 1; @%odd bar.sync 0; @!%odd bar.sync";
    assertFault("divergent", () -> sum(COMPILED.edit("blockSums", "bar.sync", split)));
  }

  @Test
  void boundOneTooHigh() {
    Anchors broken = COMPILED.edit("logarithms", "setp.le.s64", "setp.lt.s64");
    ByteBuffer five = pack(4, 1, 2, 3, 4, 5);
    assertFault(
        "out of bounds: 4 bytes at offset 20 of 20 in global memory",
        () -> broken.run("logarithms", 1, 32, five, five, 5, 40));
  }

  @Test
  void boundOneTooLow() {
    assertFault(
        "uninitialised global memory, at offset 32 of 40",
        () -> COMPILED.run("logarithms", 1, 32, ZEROS, ZEROS, 4, 40));
  }

  @Test
  void freedMemory() {
    GlobalMemory memory = new GlobalMemory();
    long address = memory.allocate(8);
    memory.store(address, 8, 0, 1);
    memory.free(address);
    assertFault("nothing is allocated", () -> memory.load(address, 8, 0));
  }

  @ParameterizedTest
  @CsvSource({"0, 32, 6", "1, 0, 6", "1, 1025, 6", "1, 32, 5", "1, 32, 7"})
  void launchLimits(int blocks, int threads, int words) {
    Kernel kernel = new ParsedModule(COMPILED.ptx()).kernel("ints");
    assertFault(
        "launch limit", () -> kernel.launch(new GlobalMemory(), blocks, threads, new long[words]));
  }

  private static ByteBuffer sum(Anchors anchors) {
    return anchors.run("blockSums", 1, 96, ZEROS, ZEROS, 1000, 8);
  }

  private static void assertFault(String message, Executable executable) {
    assertThat(assertThrows(Fault.class, executable)).hasMessageThat().contains(message);
  }
}
