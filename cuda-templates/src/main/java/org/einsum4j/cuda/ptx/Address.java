package org.einsum4j.cuda.ptx;

import java.util.List;

/** A place in memory: a register plus a constant number of bytes. */
public record Address(Space space, Value base, int offset) {

  /** Where memory is, and how it is cached. */
  public enum Space {
    PARAMETER("param"),
    SHARED("shared"),
    GLOBAL("global"),
    /** Global memory that nothing writes while the kernel runs. */
    READ_ONLY("global.nc");

    final String modifier;

    Space(String modifier) {
      this.modifier = modifier;
    }
  }

  public Address plus(int bytes) {
    return new Address(space, base, offset + bytes);
  }

  public Address plus(Value bytes) {
    return new Address(space, base.plus(bytes), offset);
  }

  /** The element at a signed 32-bit index, which is widened before it is scaled. */
  public Address at(Value index, int elementBytes) {
    Value size = index.constant(elementBytes);
    Value moved =
        base.type() == Type.S64
            ? base.code().compute("mad.wide.s32", Type.S64, index, size, base)
            : index.timesPlus(size, base);
    return new Address(space, moved, offset);
  }

  /** This address if the predicate holds, else the other one in the same space. */
  public Address orElse(Value predicate, Address other) {
    return new Address(
        space, predicate.select(base.plus(offset), other.base.plus(other.offset)), 0);
  }

  public Value load(Type type) {
    Value value = base.code().register(type);
    base.code().load(this, type.suffix(), List.of(value));
    return value;
  }

  public void store(Value value) {
    base.code().store(this, value.type().suffix(), List.of(value));
  }

  @Override
  public String toString() {
    return "[" + base + (offset == 0 ? "" : "+" + offset) + "]";
  }
}
