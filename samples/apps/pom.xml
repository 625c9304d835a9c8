<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.einsum4j</groupId>
    <artifactId>einsum4j-samples</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>einsum4j-samples-apps</artifactId>
  <name>einsum4j-samples-apps</name>
  <description>Small applications that check their own answers.</description>

  <properties>
    <!-- The class that the samples profile runs. -->
    <sample>AllSamples</sample>
  </properties>

  <profiles>
    <profile>
      <id>samples</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>run-samples</id>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <arguments>
                    <argument>${simd.flag}</argument>
                    <argument>--enable-native-access=ALL-UNNAMED</argument>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>org.einsum4j.samples.${sample}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- With JCuda and its natives, the samples use a GPU if there is one. -->
    <profile>
      <id>jcuda-linux</id>
      <activation>
        <os>
          <name>linux</name>
          <arch>amd64</arch>
        </os>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.jcuda</groupId>
          <artifactId>jcuda</artifactId>
          <scope>runtime</scope>
        </dependency>
        <dependency>
          <groupId>org.jcuda</groupId>
          <artifactId>jcuda-natives</artifactId>
          <version>${jcuda.version}</version>
          <classifier>linux-x86_64</classifier>
          <scope>runtime</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
