<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.einsum4j</groupId>
    <artifactId>einsum4j-samples</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>einsum4j-samples-spark</artifactId>
  <name>einsum4j-samples-spark</name>
  <description>A Spark job that shards a contraction.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>4.1.4</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/job.jar</outputFile>
              <filters>
                <filter>
                  <artifact>org.einsum4j:einsum4j-runtime</artifact>
                  <includes>
                    <include>org/**</include>
                  </includes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>org.einsum4j.spark.StarJob</mainClass>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Submits the jar in local mode, through the class that the spark-submit script starts. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>submit-locally</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <classpathScope>compile</classpathScope>
              <environmentVariables>
                <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
              </environmentVariables>
              <arguments>
                <argument>${simd.flag}</argument>
                <argument>--add-opens=java.base/sun.nio.ch=ALL-UNNAMED</argument>
                <argument>-Dlog4j2.configurationFile=${project.basedir}/log4j2.properties</argument>
                <argument>-classpath</argument>
                <classpath/>
                <argument>org.apache.spark.deploy.SparkSubmit</argument>
                <argument>--master=local[2]</argument>
                <argument>--conf=spark.ui.enabled=false</argument>
                <argument>${project.build.directory}/job.jar</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
