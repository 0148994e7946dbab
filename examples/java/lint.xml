<?xml version="1.0" encoding="UTF-8"?>
<!-- Puts the examples under the project's linters. pom.xml stands alone, as a user's would. -->
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../java-bindings</relativePath>
  </parent>

  <artifactId>weir-examples-lint</artifactId>

  <dependencies>
    <dependency>
      <groupId>io.weir</groupId>
      <artifactId>weir</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
