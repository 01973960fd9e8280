<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.slotgate</groupId>
    <artifactId>slotgate</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>slotgate-service</artifactId>
  <description>What every service shares: its connection to Kafka, dead letters, signatures and the live policy.</description>

  <dependencies>
    <dependency>
      <groupId>dev.slotgate</groupId>
      <artifactId>slotgate-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slotgate</groupId>
      <artifactId>slotgate-keys</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slotgate</groupId>
      <artifactId>slotgate-policy</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slotgate</groupId>
      <artifactId>slotgate-hostfs</artifactId>
    </dependency>
    <dependency>
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-messaging-kafka</artifactId>
    </dependency>
    <dependency>
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-smallrye-health</artifactId>
    </dependency>
    <dependency>
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-micrometer-registry-prometheus</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcprov-jdk18on</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
