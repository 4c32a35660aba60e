<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.mailfathom</groupId>
    <artifactId>mailfathom</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ear</artifactId>
  <packaging>ear</packaging>
  <description>The same modules, packed for Payara Server.</description>

  <dependencies>
    <dependency>
      <groupId>org.mailfathom</groupId>
      <artifactId>ejb-module</artifactId>
      <version>${project.version}</version>
      <type>ejb</type>
    </dependency>
    <dependency>
      <groupId>org.mailfathom</groupId>
      <artifactId>batch-jobs</artifactId>
      <version>${project.version}</version>
      <type>ejb</type>
    </dependency>
    <dependency>
      <groupId>org.mailfathom</groupId>
      <artifactId>web-module</artifactId>
      <version>${project.version}</version>
      <type>war</type>
    </dependency>
  </dependencies>

  <build>
    <finalName>mailfathom</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-ear-plugin</artifactId>
        <configuration>
          <version>10</version>
          <!-- Each library is packed once, in lib/. The servlet and the routes stay in the WAR. -->
          <skinnyWars>true</skinnyWars>
          <defaultLibBundleDir>lib</defaultLibBundleDir>
          <packagingExcludes>lib/jakarta.*</packagingExcludes>
          <skipClassPathModification>true</skipClassPathModification>
          <outputFileNameMapping>@{artifactId}@-@{version}@@{dashClassifier?}@.@{extension}@</outputFileNameMapping>
          <modules>
            <webModule>
              <groupId>org.mailfathom</groupId>
              <artifactId>web-module</artifactId>
              <contextRoot>/</contextRoot>
            </webModule>
          </modules>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
