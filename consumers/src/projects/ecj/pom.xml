<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>com.example</groupId>
    <artifactId>projects</artifactId>
    <version>1</version>
  </parent>

  <artifactId>ecj</artifactId>

  <!-- Under Maven, ecj finds processors on the class path, but not on a processor path. -->
  <dependencies>
    <dependency>
      <groupId>org.einsum4j</groupId>
      <artifactId>einsum4j-processor</artifactId>
      <version>${einsum4j.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerId>eclipse</compilerId>
          <annotationProcessorPaths combine.self="override"/>
          <compilerArgs combine.self="override"/>
        </configuration>
        <dependencies>
          <dependency>
            <groupId>org.codehaus.plexus</groupId>
            <artifactId>plexus-compiler-eclipse</artifactId>
            <!-- Later versions need Maven 3.9. -->
            <version>2.13.0</version>
          </dependency>
          <dependency>
            <groupId>org.eclipse.jdt</groupId>
            <artifactId>ecj</artifactId>
            <version>3.42.0</version>
          </dependency>
        </dependencies>
      </plugin>
    </plugins>
  </build>
</project>
