<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.einsum4j</groupId>
    <artifactId>einsum4j-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>einsum4j-runtime</artifactId>
  <name>einsum4j-runtime</name>
  <description>The annotations, the tensors, and what generated code calls.</description>

  <properties>
    <expanded>${project.build.directory}/expanded</expanded>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>expand-templates</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>src/build/java/org/einsum4j/build/TemplateExpander.java</argument>
                <argument>src/templates</argument>
                <argument>${expanded}</argument>
                <argument>${project.version}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/main/java</root>
                <root>${expanded}/main</root>
              </compileSourceRoots>
              <!-- Bootstrapping the first indy concatenation would cost a short program 30 ms. -->
              <compilerArgs combine.children="append">
                <arg>-XDstringConcat=inline</arg>
              </compilerArgs>
            </configuration>
          </execution>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/src/build/java</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
