<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.heddle</groupId>
    <artifactId>heddle-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>heddle-library</artifactId>
  <name>Heddle library</name>
  <description>Elementary functions, random numbers and points with the same bits everywhere, and files for NumPy and ParaView.</description>

  <properties>
    <module.name>dev.heddle.library</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.heddle</groupId>
      <artifactId>heddle-annotations</artifactId>
    </dependency>
    <!-- Whoever has a device to pass has this already. -->
    <dependency>
      <groupId>dev.heddle</groupId>
      <artifactId>heddle-runtime</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- Makes the reactor build the processor first. -->
    <dependency>
      <groupId>dev.heddle</groupId>
      <artifactId>heddle-processor</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>dev.heddle</groupId>
              <artifactId>heddle-processor</artifactId>
              <version>${project.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <groupId>dev.heddle</groupId>
        <artifactId>heddle-maven-plugin</artifactId>
        <configuration>
          <!-- The application's own build brings it. -->
          <bundleCudaRuntime>false</bundleCudaRuntime>
        </configuration>
        <executions>
          <!-- Examples and quick tests fetch no compiler for a GPU that is not there. -->
          <execution>
            <id>this-machine</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <cuda>driver</cuda>
              <amd>driver</amd>
            </configuration>
          </execution>
          <execution>
            <id>jar</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>compile</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>release</id>
      <properties>
        <heddle.cpuTargets>linux-x86_64,linux-aarch64,macos-x86_64,macos-aarch64,windows-x86_64</heddle.cpuTargets>
      </properties>
    </profile>
  </profiles>
</project>
