<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.einsum4j</groupId>
    <artifactId>einsum4j-samples</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>einsum4j-samples-gpu-check</artifactId>
  <name>einsum4j-samples-gpu-check</name>
  <description>A portable archive that compares a GPU with the CPU, and times it beside PyTorch.</description>

  <properties>
    <!-- The check reads each tensor's axes from its parameter's name. -->
    <maven.compiler.parameters>true</maven.compiler.parameters>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Hundreds of small cases end before optimising them would pay. -->
          <argLine>-XX:TieredStopAtLevel=1</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>gpu-check</id>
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
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>pack</id>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>bash</executable>
                  <arguments>
                    <argument>src/main/sh/pack</argument>
                    <argument>${java.home}</argument>
                    <classpath/>
                    <argument>${project.build.directory}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
