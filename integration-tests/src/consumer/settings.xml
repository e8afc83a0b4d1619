<?xml version="1.0" encoding="UTF-8"?>
<!-- Offers the outer build's local repository as a remote one, so that nothing is downloaded twice. Its snapshots are
     left out: Heddle's own jars must be the ones that were just built. -->
<settings>
  <profiles>
    <profile>
      <id>outer</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <repositories>
        <repository>
          <id>outer</id>
          <url>${env.HEDDLE_OUTER_REPOSITORY}</url>
          <releases><checksumPolicy>ignore</checksumPolicy></releases>
          <snapshots><enabled>false</enabled></snapshots>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>outer</id>
          <url>${env.HEDDLE_OUTER_REPOSITORY}</url>
          <releases><checksumPolicy>ignore</checksumPolicy></releases>
          <snapshots><enabled>false</enabled></snapshots>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
</settings>
