<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>demo</groupId>
  <artifactId>weather</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <heddle.version>0.1.0-SNAPSHOT</heddle.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.heddle</groupId>
      <artifactId>heddle-runtime</artifactId>
      <version>${heddle.version}</version>
    </dependency>
  </dependencies>
  <build><plugins>
    <plugin>
      <groupId>dev.heddle</groupId>
      <artifactId>heddle-maven-plugin</artifactId>
      <version>${heddle.version}</version>
      <extensions>true</extensions>
    </plugin>
  </plugins></build>
</project>
