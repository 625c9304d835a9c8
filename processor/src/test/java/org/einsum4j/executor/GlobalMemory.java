package org.einsum4j.executor;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One device's memory. No address is used twice, on any device, so a stale or foreign one is a
 * fault. Pages appear as they are written, so a test can afford allocations of many gigabytes.
 */
public final class GlobalMemory implements Memory {
  /** Each allocation has a window of this many addresses. */
  private static final int WINDOW_BITS = 38;

  /** Where in its window it starts: just under 2^32, which exposes a lost carry. */
  private static final long START = (1L << 32) - 256;

  private static final int PAGE_BYTES = 1 << 16;
  private static final AtomicLong WINDOWS = new AtomicLong();

  private final Map<Long, Allocation> allocations = new HashMap<>();
  private Allocation recent = Allocation.NONE;

  public long allocate(long bytes) {
    if (bytes <= 0) {
      throw new Fault("an allocation of " + bytes + " bytes");
    }
    long window = WINDOWS.incrementAndGet();
    Allocation allocation = new Allocation(window, bytes);
    allocations.put(window, allocation);
    return allocation.address;
  }

  public void free(long address) {
    if (find(address).address != address) {
      throw new Fault("freeing from the middle of an allocation");
    }
    allocations.remove(address >>> WINDOW_BITS);
    recent = Allocation.NONE;
  }

  /** The size of all that is allocated. */
  public long usedBytes() {
    return allocations.values().stream().mapToLong(allocation -> allocation.bytes).sum();
  }

  /** Copies what remains of a little-endian buffer to an address. */
  public void write(long address, ByteBuffer from) {
    for (long at = address; from.hasRemaining(); ) {
      int bytes = step(at, from);
      store(at, bytes, 0, bytes == 1 ? from.get() : from.getLong());
      at += bytes;
    }
  }

  /** Fills what remains of a little-endian buffer from an address. */
  public void read(long address, ByteBuffer to) {
    for (long at = address; to.hasRemaining(); ) {
      int bytes = step(at, to);
      if (bytes == 1) {
        to.put((byte) load(at, bytes, 0));
      } else {
        to.putLong(load(at, bytes, 0));
      }
      at += bytes;
    }
  }

  private static int step(long address, ByteBuffer buffer) {
    return address % Long.BYTES == 0 && buffer.remaining() >= Long.BYTES ? Long.BYTES : 1;
  }

  @Override
  public long load(long address, int bytes, int thread) {
    Allocation allocation = find(address);
    long offset = address - allocation.address;
    Page page = allocation.page(offset, bytes);
    int place = (int) offset & (PAGE_BYTES - 1);
    if ((~page.written[place / Long.SIZE] & bits(place, bytes)) != 0) {
      throw new Fault(
          "a read of uninitialised global memory, at offset %d of %d"
              .formatted(offset, allocation.bytes));
    }
    return Memory.read(page.words, place);
  }

  @Override
  public void store(long address, int bytes, int thread, long value) {
    Allocation allocation = find(address);
    long offset = address - allocation.address;
    Page page = allocation.page(offset, bytes);
    int place = (int) offset & (PAGE_BYTES - 1);
    page.written[place / Long.SIZE] |= bits(place, bytes);
    Memory.write(page.words, place, bytes, value);
  }

  private static long bits(int place, int bytes) {
    return ((1L << bytes) - 1) << place;
  }

  private Allocation find(long address) {
    long window = address >>> WINDOW_BITS;
    if (window != recent.window) {
      Allocation allocation = allocations.get(window);
      if (allocation == null) {
        throw new Fault("out of bounds: nothing is allocated at 0x" + Long.toHexString(address));
      }
      recent = allocation;
    }
    return recent;
  }

  private static final class Allocation {
    static final Allocation NONE = new Allocation(-1, 0);

    final long window;
    final long address;
    final long bytes;
    final Page[] pages;

    Allocation(long window, long bytes) {
      this.window = window;
      this.address = (window << WINDOW_BITS) + START;
      this.bytes = bytes;
      this.pages = new Page[(int) (bytes / PAGE_BYTES) + 1];
    }

    Page page(long offset, int accessBytes) {
      Memory.checkBounds("global", offset, accessBytes, bytes);
      int index = (int) (offset / PAGE_BYTES);
      if (pages[index] == null) {
        pages[index] = new Page((int) Math.min(bytes, PAGE_BYTES));
      }
      return pages[index];
    }
  }

  private static final class Page {
    final long[] words;

    /** One bit for each byte. */
    final long[] written;

    Page(int bytes) {
      words = new long[bytes / Long.BYTES + 1];
      written = new long[bytes / Long.SIZE + 1];
    }
  }
}
