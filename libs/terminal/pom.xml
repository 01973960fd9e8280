<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.slotgate</groupId>
    <artifactId>slotgate</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>slotgate-terminal</artifactId>
  <description>The messages between the launcher's terminals and the command.</description>

  <dependencies>
    <dependency>
      <groupId>dev.slotgate</groupId>
      <artifactId>slotgate-schemas</artifactId>
    </dependency>
  </dependencies>
</project>
