package org.einsum4j.cuda.kernels;

import java.util.ArrayList;
import java.util.List;
import org.einsum4j.cuda.algebra.Element;
import org.einsum4j.cuda.algebra.Semiring;
import org.einsum4j.cuda.algebra.Sum;
import org.einsum4j.cuda.kernels.Output.Write;
import org.einsum4j.cuda.ptx.Code;
import org.einsum4j.cuda.ptx.Entry;
import org.einsum4j.cuda.ptx.Value;

/**
 * Any step. A team of 1 to 32 neighbouring lanes sums one span of one output's terms, and joins its
 * sums by shuffles, in a fixed order.
 */
final class ReductionKernel {
  static final int THREADS = 256;

  /** How many terms a thread loads before it needs the first. */
  private static final int IN_FLIGHT = 4;

  private final Entry entry;
  private final Code code;
  private final Operation operation;
  private final Semiring semiring;
  private final Loops kept;
  private final Loops summed;
  private final Value laneBits;
  private final Value lanes;

  ReductionKernel(Entry entry, Operation operation, int keptDepth, int summedDepth) {
    this.entry = entry;
    this.code = entry.code();
    this.operation = operation;
    this.semiring = operation.semiring();
    this.kept = new Loops(entry, "kept", keptDepth);
    this.summed = new Loops(entry, "summed", summedDepth);
    this.laneBits = entry.integer("laneBits");
    this.lanes = code.integer(1).shiftedLeft(laneBits);
  }

  void write() {
    Value thread = code.thread();
    Value lane = thread.and(lanes.plus(-1));
    Value teamsInBlock = code.integer(THREADS).shiftedRight(laneBits);
    Value team = code.block().timesPlus(teamsInBlock, thread.shiftedRight(laneBits));
    Value teams = entry.integer("teams");
    // Teams past the end repeat the first, because every lane must reach the shuffles.
    Value wanted = team.isBelow(teams);
    Value job = wanted.select(team, code.integer(0));
    Value outputs = kept.size();
    Value split = job.dividedBy(outputs);
    Value splitOffset = split.times(outputs);
    Offsets output = kept.offsets(job.minus(splitOffset), operation.sides());

    Span span = Span.of(entry, split, summed);
    Value end = wanted.select(span.end(), code.integer(0));
    Element total = sum(Inputs.of(entry, operation).movedBy(output), span.start().plus(lane), end);
    joinLanes(total);
    Value writes = wanted.and(lane.is("eq", code.integer(0)));
    Output.write(
        entry,
        operation,
        List.of(new Write(writes, output.in(Side.RESULT).plus(splitOffset), total)));
  }

  private Element sum(Inputs inputs, Value term, Value end) {
    code.comment("sum this lane's terms");
    Sum sum = semiring.sumFrom(semiring.zero(code, operation.result()));
    Value lookahead = lanes.times(IN_FLIGHT - 1);
    Value fullEnd = end.minus(lookahead.atMost(end));
    code.loop(term, fullEnd, lanes.times(IN_FLIGHT), () -> add(sum, inputs, term, IN_FLIGHT));
    code.loop(term, end, lanes, () -> add(sum, inputs, term, 1));
    return sum.total();
  }

  private void add(Sum sum, Inputs inputs, Value term, int count) {
    List<Value> terms = new ArrayList<>(List.of(term));
    while (terms.size() < count) {
      terms.add(terms.get(terms.size() - 1).plus(lanes));
    }
    List<Offsets> offsets = summed.offsets(terms, operation.inputs());
    for (List<Element> factors : offsets.stream().map(inputs::read).toList()) {
      if (factors.size() == 1) {
        sum.add(factors.get(0));
      } else {
        sum.addProduct(factors.get(0), factors.get(1));
      }
    }
  }

  private void joinLanes(Element total) {
    code.comment("join the team's sums");
    Value distance = code.integer(1).copy();
    code.loop(
        distance,
        lanes,
        distance,
        () -> total.set(semiring.add(total, total.map(part -> part.fromLane(distance)))));
  }
}
