<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>weir-releases</artifactId>
  <name>Weir on IoTDB's releases</name>
  <description>Tests of the agent against IoTDB's official server jars.</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.install.skip>true</maven.install.skip>
    <!-- The release whose broker the tests run. Those whose seams they check are in the agent's releases.properties. -->
    <running.version>2.0.12</running.version>
    <running.lib>${project.basedir}/../testbed/target/hosts/${running.version}</running.lib>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.weir</groupId>
      <artifactId>weir-iotdb</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
      <version>9.8</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.iotdb</groupId>
      <artifactId>iotdb-server</artifactId>
      <version>${running.version}</version>
      <scope>test</scope>
      <exclusions>
        <!-- Its sibling modules are not published. -->
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- The running release's protocol, which must come before the beta's. -->
    <dependency>
      <groupId>org.apache.iotdb</groupId>
      <artifactId>iotdb-subscription</artifactId>
      <version>${running.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- Brings in the siblings of the last release that has them all. -->
    <dependency>
      <groupId>org.apache.iotdb</groupId>
      <artifactId>iotdb-consensus</artifactId>
      <version>${iotdb.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The agent's largest response follows the heap. -->
          <argLine>-Xmx1g -XX:+UseSerialGC -XX:TieredStopAtLevel=1</argLine>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
          <systemPropertyVariables>
            <logback.configurationFile>warnings-only.xml</logback.configurationFile>
            <servers>${project.build.directory}/servers</servers>
            <running.version>${running.version}</running.version>
            <running.lib>${running.lib}</running.lib>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
