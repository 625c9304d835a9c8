package org.einsum4j.cuda.kernels;

import org.einsum4j.cuda.ptx.Address;

/** The sums that one thread of a contraction holds. They leave by bands of the block's rows. */
interface Sums {

  int bands();

  int bandHeight();

  /** Adds the products of every term in two panels. */
  void multiply(Address rowPanel, Address columnPanel);

  /** Stores the totals of one band of rows in shared memory, laid out as a panel of the columns. */
  void storeBand(int band, Address stage);
}
