<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>demo</groupId>
    <artifactId>lens</artifactId>
    <version>1</version>
  </parent>

  <artifactId>formulas</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.heddle</groupId>
      <artifactId>heddle-annotations</artifactId>
      <version>${heddle.version}</version>
    </dependency>
  </dependencies>
</project>
