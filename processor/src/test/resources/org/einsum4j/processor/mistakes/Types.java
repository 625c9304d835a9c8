import org.einsum4j.Einsum;
import org.einsum4j.Out;

class Types {
  static class Concrete {
    @Einsum("i->")
    // error: go on an abstract method of an interface or an abstract class
    native float sum(float[] a);
  }

  interface Bodies {
    @Einsum("i->")
    // error: Declare 'sum' in one, with no body
    default float sum(float[] a) {
      return 0;
    }
  }

  interface Forgotten {
    // error: Types_ForgottenImpl cannot implement 'copy', which has neither @Einsum nor @Gradient
    void copy(float[] a, @Out float[] y);
  }

  // error: which is private or inside a private type
  private interface Hidden {
    @Einsum("i->")
    float sum(float[] a);
  }

  // error: which is an inner class. Make it static
  abstract class Inner {
    @Einsum("i->")
    abstract float sum(float[] a);
  }

  // error: which is sealed. Add it to the permits clause
  sealed interface Closed {
    @Einsum("i->")
    float sum(float[] a);

    non-sealed interface Open extends Closed {
      void other();
    }
  }

  private static class Secret {}

  // error: whose type parameter has a private bound
  interface Bounded<T extends Secret> {
    @Einsum("i->")
    float sum(float[] a);
  }

  // error: has no constructor that Types_LockedImpl can call
  abstract static class Locked {
    private Locked() {}

    Locked(Secret secret) {}

    @Einsum("i->")
    abstract float sum(float[] a);
  }

  // note: Each subtype that names them gets a class
  interface Generic<T> {
    // error: This '(' is not closed
    @Einsum("(ij->ji")
    T transpose(T a);
  }
}
