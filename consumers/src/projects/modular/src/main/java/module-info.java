module com.example {
  requires org.einsum4j;
}
