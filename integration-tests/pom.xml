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
    <module.name>dev.heddle.it</module.name>
    <maven.install.skip>true</maven.install.skip>
    <!-- The package under dev.heddle.it whose tests are compiled. Naming one saves compiling every kernel. -->
    <topic>**</topic>
    <heddle.test.jvm></heddle.test.jvm>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.heddle</groupId>
      <artifactId>heddle-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.heddle</groupId>
      <artifactId>heddle-processor</artifactId>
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
          <argLine>--enable-native-access=ALL-UNNAMED ${heddle.test.jvm}</argLine>
          <systemPropertyVariables>
            <heddle.test.root>${project.basedir}/..</heddle.test.root>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <!-- After the quick tests, so that `mvn test` compiles no machine code. -->
      <plugin>
        <groupId>dev.heddle</groupId>
        <artifactId>heddle-maven-plugin</artifactId>
        <executions>
          <execution>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>test-compile</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
