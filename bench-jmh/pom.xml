<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>loopmark</groupId>
    <artifactId>loopmark</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>bench-jmh</artifactId>

  <properties>
    <mainClass>loopmark.jmh.harness.Benchmarks</mainClass>
    <mayDependOnPrograms>true</mayDependOnPrograms>
    <test.jvm.module>-Djmh.ignoreLock=true</test.jvm.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>loopmark</groupId>
      <artifactId>core</artifactId>
    </dependency>
    <dependency>
      <groupId>loopmark</groupId>
      <artifactId>server-http</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>loopmark</groupId>
      <artifactId>http</artifactId>
    </dependency>
    <dependency>
      <groupId>loopmark</groupId>
      <artifactId>activation</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
    </dependency>
    <dependency>
      <groupId>loopmark</groupId>
      <artifactId>testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <outputFile>${project.build.directory}/benchmarks.jar</outputFile>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
