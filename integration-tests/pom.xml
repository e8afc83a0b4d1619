<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.heddle</groupId>
    <artifactId>heddle-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>heddle-integration-tests</artifactId>
  <name>Heddle integration tests</name>

  <properties>
    <heddle.cpu.code>best</heddle.cpu.code>
    <module.name>dev.heddle.it</module.name>
    <unpublished>true</unpublished>
    <!-- The package under dev.heddle.it whose tests are compiled. Naming one saves compiling every kernel. -->
    <topic>**</topic>
    <heddle.test.jvm></heddle.test.jvm>
    <test.options>-XX:-OmitStackTraceInFastThrow --enable-native-access=ALL-UNNAMED ${heddle.test.jvm}</test.options>
    <argLine>${test.jit} ${test.options}</argLine>
    <skipTests>false</skipTests>
    <consumer.repository>${project.build.directory}/consumer-repository</consumer.repository>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.heddle</groupId>
      <artifactId>heddle-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.heddle</groupId>
      <artifactId>heddle-library</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.heddle</groupId>
      <artifactId>heddle-processor</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- javac warns of the processor's annotation if it cannot find it. -->
    <dependency>
      <groupId>com.google.auto.service</groupId>
      <artifactId>auto-service-annotations</artifactId>
      <version>${auto-service.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.heddle</groupId>
      <artifactId>heddle-maven-plugin</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.heddle</groupId>
      <artifactId>dev.heddle.gradle.plugin</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- Runs the device suite in JVMs with other flags and drivers. -->
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-console</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Without a binding, ArchUnit's logger complains on every run. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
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
              <groupId>dev.heddle</groupId>
              <artifactId>heddle-processor</artifactId>
              <version>${project.version}</version>
            </path>
          </annotationProcessorPaths>
          <testIncludes>
            <include>dev/heddle/it/support/**/*.java</include>
            <include>dev/heddle/it/${topic}/**/*.java</include>
          </testIncludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <heddle.test.root>${project.basedir}/..</heddle.test.root>
            <heddle.cpu.code>${heddle.cpu.code}</heddle.cpu.code>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <groupId>dev.heddle</groupId>
        <artifactId>heddle-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>cpu</id>
            <goals>
              <goal>test-compile</goal>
            </goals>
            <configuration>
              <skip>${skipTests}</skip>
              <cuda>off</cuda>
              <amd>off</amd>
            </configuration>
          </execution>
          <!-- After the quick tests, so that `mvn test` compiles no GPU code. -->
          <execution>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>test-compile</goal>
            </goals>
            <configuration>
              <skip>${skipTests}</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Stages this build's jars for the consumer project, away from the user's own repository. -->
      <plugin>
        <artifactId>maven-invoker-plugin</artifactId>
        <version>3.9.1</version>
        <executions>
          <execution>
            <goals>
              <goal>install</goal>
            </goals>
            <configuration>
              <localRepositoryPath>${consumer.repository}</localRepositoryPath>
              <scope>test</scope>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <!-- Counting instructions takes an interpreter, which repays the optimising JIT compiler. -->
          <argLine>${test.options}</argLine>
          <systemPropertyVariables>
            <heddle.test.root>${project.basedir}/..</heddle.test.root>
            <heddle.test.version>${project.version}</heddle.test.version>
            <heddle.test.maven>${maven.home}</heddle.test.maven>
            <heddle.test.repository>${settings.localRepository}</heddle.test.repository>
            <heddle.test.consumerRepository>${consumer.repository}</heddle.test.consumerRepository>
          </systemPropertyVariables>
          <!-- These tests mostly wait for a child process, so their classes run side by side, one to a core. -->
          <properties>
            <configurationParameters>
              junit.jupiter.execution.parallel.enabled = true
              junit.jupiter.execution.parallel.mode.classes.default = concurrent
            </configurationParameters>
          </properties>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- One architecture shows that a kernel compiles; the consumer project builds all the default ones. Naming it
         on another platform would fail the build, or leave the tests no binary that they can run. -->
    <profile>
      <id>linux-x86_64</id>
      <activation>
        <os>
          <name>linux</name>
          <arch>amd64</arch>
        </os>
      </activation>
      <properties>
        <heddle.cpu.code>native</heddle.cpu.code>
        <heddle.cpuTargets>linux-x86_64-avx2</heddle.cpuTargets>
        <heddle.cudaArchitectures>sm_90</heddle.cudaArchitectures>
        <heddle.amdArchitectures>gfx942</heddle.amdArchitectures>
      </properties>
    </profile>
  </profiles>
</project>
