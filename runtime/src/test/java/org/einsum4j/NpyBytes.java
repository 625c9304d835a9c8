package org.einsum4j;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Builds files in NumPy's formats, sound or not, without the code under test. */
final class NpyBytes {
  private NpyBytes() {}

  static String dictionary(String descr, String shape) {
    return "{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + ", }\n";
  }

  /** A version 1.0 file. */
  static byte[] npy(String dictionary, byte... data) {
    return ByteBuffer.allocate(10 + dictionary.length() + data.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(new byte[] {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0})
        .putShort((short) dictionary.length())
        .put(dictionary.getBytes(ISO_8859_1))
        .put(data)
        .array();
  }

  /** A deflated archive with the same contents under each name. */
  static byte[] zip(byte[] contents, String... names) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (String name : names) {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(contents);
      }
    }
    return bytes.toByteArray();
  }

  /** The fields of an entry in a zip's directory, by offset. */
  enum Field {
    CHECKSUM(16),
    COMPRESSED_SIZE(20),
    SIZE(24);

    private final int offset;

    Field(int offset) {
      this.offset = offset;
    }

    /** The archive, with this field of its last entry changed. */
    byte[] set(byte[] zip, int value) {
      int entry = new String(zip, ISO_8859_1).lastIndexOf("PK\1\2");
      ByteBuffer changed = ByteBuffer.wrap(zip.clone()).order(ByteOrder.LITTLE_ENDIAN);
      return changed.putInt(entry + offset, value).array();
    }
  }
}
