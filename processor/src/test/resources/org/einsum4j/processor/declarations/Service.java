/** It only inherits a kernel, so the class that its author wrote stays. */
interface Service extends Inherited.Twin {}
