package org.einsum4j.executor;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Launches the kernels of {@code anchors.cu}, as nvcc compiled them or after an edit. */
record Anchors(String ptx) {
  static final Anchors COMPILED = new Anchors(resource());

  /** What {@code Arguments.table} holds, in every launch. */
  static final int[] TABLE = {10, 11, 12, 13};

  private static String resource() {
    try (InputStream in = Anchors.class.getResourceAsStream("anchors.ptx")) {
      return new String(in.readAllBytes(), US_ASCII);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** With the first match of a pattern, from the start of a kernel on, replaced. */
  Anchors edit(String kernel, String pattern, String replacement) {
    int start = ptx.indexOf(".entry " + kernel + "(");
    String edited =
        ptx.substring(0, start) + ptx.substring(start).replaceFirst(pattern, replacement);
    if (edited.equals(ptx)) {
      throw new IllegalArgumentException(kernel + " has no " + pattern);
    }
    return new Anchors(edited);
  }

  /** Gives the bytes of {@code out}, all of which the kernel must write. */
  ByteBuffer run(
      String kernel, int blocks, int threads, ByteBuffer a, ByteBuffer b, int n, int outBytes) {
    GlobalMemory memory = new GlobalMemory();
    long out = memory.allocate(outBytes);
    ByteBuffer table = pack(Integer.BYTES, Arrays.stream(TABLE).asLongStream().toArray());
    long[] arguments = {
      upload(memory, a), upload(memory, b), out, n, table.getLong(), table.getLong()
    };
    new ParsedModule(ptx).kernel(kernel).launch(memory, blocks, threads, arguments);
    ByteBuffer result = ByteBuffer.allocate(outBytes).order(ByteOrder.LITTLE_ENDIAN);
    memory.read(out, result);
    return result.flip();
  }

  private static long upload(GlobalMemory memory, ByteBuffer data) {
    long address = memory.allocate(data.remaining());
    memory.write(address, data.duplicate().order(ByteOrder.LITTLE_ENDIAN));
    return address;
  }

  /** The low 4 or 8 bytes of each value. */
  static ByteBuffer pack(int bytes, long... values) {
    ByteBuffer buffer = ByteBuffer.allocate(bytes * values.length).order(ByteOrder.LITTLE_ENDIAN);
    for (long value : values) {
      ByteBuffer unused = bytes == Long.BYTES ? buffer.putLong(value) : buffer.putInt((int) value);
    }
    return buffer.flip();
  }
}
