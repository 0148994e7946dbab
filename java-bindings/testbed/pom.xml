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

  <artifactId>testbed</artifactId>
  <name>Weir testbed</name>
  <description>Starts real IoTDB clusters and measures them with the stock client.</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.install.skip>true</maven.install.skip>
    <hosts>${project.build.directory}/hosts</hosts>
    <!-- `make testbed` fetches this one by host/pom.xml. -->
    <iotdb.lib>${hosts}/2.0.12</iotdb.lib>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.iotdb</groupId>
      <artifactId>iotdb-server</artifactId>
      <version>${iotdb.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.iotdb</groupId>
      <artifactId>iotdb-confignode</artifactId>
      <version>${iotdb.version}</version>
    </dependency>
    <!-- Only for its copy of ASM: the host brings an ASM that is too old for JDK 17's classes. -->
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy</artifactId>
      <version>${byte-buddy.version}</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>testbed</finalName>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>../../packaging</directory>
        <includes>
          <include>weir-alerts.yml</include>
          <include>weir-dashboard.json</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>older-host</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeArtifactIds>byte-buddy,slf4j-reload4j</excludeArtifactIds>
              <outputDirectory>${hosts}/${iotdb.version}</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <forceCreation>true</forceCreation>
          <archive>
            <manifestEntries>
              <Premain-Class>io.weir.testbed.launcher.LauncherAgent</Premain-Class>
              <Can-Retransform-Classes>true</Can-Retransform-Classes>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>net.bytebuddy:byte-buddy</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>net.bytebuddy:byte-buddy</artifact>
                  <includes>
                    <include>net/bytebuddy/jar/asm/*</include>
                  </includes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>net.bytebuddy.jar.asm</pattern>
                  <shadedPattern>io.weir.testbed.launcher.asm</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The *IT classes start clusters, so they run only when named: see `make test-iotdb`. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The stock client comes from the same jars as the host. -->
          <classpathDependencyScopeExclude>compile</classpathDependencyScopeExclude>
          <additionalClasspathElements>
            <additionalClasspathElement>${iotdb.lib}/*</additionalClasspathElement>
          </additionalClasspathElements>
          <additionalClasspathDependencies>
            <additionalClasspathDependency>
              <groupId>net.bytebuddy</groupId>
              <artifactId>byte-buddy</artifactId>
              <version>${byte-buddy.version}</version>
            </additionalClasspathDependency>
          </additionalClasspathDependencies>
          <useManifestOnlyJar>false</useManifestOnlyJar>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx2g</argLine>
          <systemPropertyVariables>
            <logback.configurationFile>testbed-logback.xml</logback.configurationFile>
            <iotdb.lib>${iotdb.lib}</iotdb.lib>
            <testbed.jar>${project.build.directory}/testbed.jar</testbed.jar>
            <weir.agent>${project.basedir}/../../dist/weir-iotdb.jar</weir.agent>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
