<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.mailfathom</groupId>
    <artifactId>mailfathom</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>release</artifactId>
  <packaging>pom</packaging>
  <name>MailFathom release</name>
  <description>The archive that runs with only a Java runtime.</description>

  <!-- The list of components is made from these. The first two are here without what mfctl leaves out of them. -->
  <dependencies>
    <dependency>
      <groupId>org.mailfathom</groupId>
      <artifactId>ejb-module</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mailfathom</groupId>
      <artifactId>mcp-servlet</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mailfathom</groupId>
      <artifactId>mfctl</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.mailfathom</groupId>
      <artifactId>web-module</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
    </dependency>
    <dependency>
      <groupId>fish.payara.extras</groupId>
      <artifactId>payara-micro</artifactId>
      <version>${payara.version}</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>mailfathom-${project.version}</finalName>
    <plugins>
      <plugin>
        <groupId>org.cyclonedx</groupId>
        <artifactId>cyclonedx-maven-plugin</artifactId>
        <version>2.9.3</version>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>makeBom</goal>
            </goals>
            <configuration>
              <projectType>application</projectType>
              <includeProvidedScope>false</includeProvidedScope>
              <outputFormat>json</outputFormat>
              <outputName>bom.cdx</outputName>
              <skipNotDeployed>false</skipNotDeployed>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.8.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <appendAssemblyId>false</appendAssemblyId>
              <tarLongFileMode>posix</tarLongFileMode>
              <overrideUid>0</overrideUid>
              <overrideGid>0</overrideGid>
              <overrideUserName>root</overrideUserName>
              <overrideGroupName>root</overrideGroupName>
              <descriptors>
                <descriptor>archive.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
