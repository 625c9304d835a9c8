package org.einsum4j;

import static com.google.common.truth.Truth.assertThat;
import static org.einsum4j.NpyBytes.dictionary;
import static org.einsum4j.NpyBytes.npy;
import static org.einsum4j.Refusals.misshapen;
import static org.einsum4j.Refusals.refused;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.einsum4j.NpyBytes.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tries the limits of tensors and files in a JVM too small to hide a large allocation. */
class SmallHeapTest {
  private static final int LONGEST = Integer.MAX_VALUE - 8;

  /** More than half of the heap, so that a second copy would not fit. */
  private static final int LARGE = 140_000_000;

  @Test
  void limitsHoldWith256Megabytes(@TempDir Path folder) throws Exception {
    String file = folder.resolve("data").toString();
    assertThat(Programs.java("-Xmx256m", SmallHeapTest.class, file)).contains("all held");
  }

  public static void main(String[] args) throws IOException {
    Path file = Path.of(args[0]);
    tensorsStopAtOneArray();
    filesStopAtOneArray(file);
    anEntryIsNotTakenAtItsWord(file);
    writeLarge(file);
    assertThat(Npy.read(file, IntTensor.class).get(1, 0)).isEqualTo(7);
    System.out.println("all held");
  }

  /** Just under the limit it is only this heap that refuses. */
  private static void tensorsStopAtOneArray() {
    assertThrows(OutOfMemoryError.class, () -> ByteTensor.zeros(LONGEST));
    misshapen("limit", () -> ByteTensor.zeros(LONGEST + 1));
    assertThrows(OutOfMemoryError.class, () -> ComplexFloatTensor.zeros(LONGEST / 2));
    misshapen("limit", () -> ComplexFloatTensor.zeros(LONGEST / 2 + 1));
  }

  private static void filesStopAtOneArray(Path file) throws IOException {
    sparse(file, LONGEST, 2L * LONGEST);
    refused(IOException.class, "-Xmx", () -> Npy.read(file));
    sparse(file, LONGEST, 2L * LONGEST - 1);
    refused(IOException.class, "cut short", () -> Npy.read(file));
    sparse(file, LONGEST + 1, 2L * LONGEST + 2);
    refused(IOException.class, "limit of " + LONGEST, () -> Npy.read(file));
  }

  private static void sparse(Path file, int shorts, long bytes) throws IOException {
    Files.write(file, npy(dictionary("'<i2'", "(" + shorts + ",)")));
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.setLength(open.length() + bytes);
    }
  }

  private static void anEntryIsNotTakenAtItsWord(Path file) throws IOException {
    byte[] zip = NpyBytes.zip(npy(dictionary("'|i1'", "(2000000000,)"), new byte[9]), "a.npy");
    byte[] lying = Field.SIZE.set(zip, 2_100_000_000);
    for (byte[] archive : new byte[][] {zip, lying, Field.COMPRESSED_SIZE.set(lying, LONGEST)}) {
      Files.write(file, archive);
      refused(IOException.class, "but 9 follow", () -> Npy.readArchive(file));
    }
  }

  private static void writeLarge(Path file) throws IOException {
    IntTensor large = IntTensor.zeros(2, LARGE / 8);
    large.set(0, 1, 7);
    Npy.write(file, large.permute(1, 0));
  }
}
