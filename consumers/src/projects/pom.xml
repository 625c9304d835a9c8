<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Each module builds the program in app/ its own way. The tests set einsum4j.version. -->
  <groupId>com.example</groupId>
  <artifactId>projects</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <modules>
    <module>modular</module>
    <module>shaded</module>
    <module>ecj</module>
    <module>lombok</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.einsum4j</groupId>
      <artifactId>einsum4j-runtime</artifactId>
      <version>${einsum4j.version}</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>app</finalName>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
          <configuration>
            <annotationProcessorPaths>
              <path>
                <groupId>org.einsum4j</groupId>
                <artifactId>einsum4j-processor</artifactId>
                <version>${einsum4j.version}</version>
              </path>
            </annotationProcessorPaths>
            <compilerArgs>
              <arg>-Xlint:all,-processing</arg>
            </compilerArgs>
            <failOnWarning>true</failOnWarning>
          </configuration>
          <executions>
            <execution>
              <id>default-compile</id>
              <configuration>
                <compileSourceRoots>
                  <root>${project.basedir}/src/main/java</root>
                  <root>${project.parent.basedir}/app</root>
                </compileSourceRoots>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
