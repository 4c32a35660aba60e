<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.mailfathom</groupId>
    <artifactId>mailfathom</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>admin-jaxrs</artifactId>
  <description>The admin routes and their problem mapping.</description>

  <dependencies>
    <dependency>
      <groupId>org.mailfathom</groupId>
      <artifactId>ejb-module</artifactId>
    </dependency>
    <dependency>
      <groupId>org.eclipse.microprofile.openapi</groupId>
      <artifactId>microprofile-openapi-api</artifactId>
    </dependency>
    <dependency>
      <groupId>jakarta.platform</groupId>
      <artifactId>jakarta.jakartaee-api</artifactId>
    </dependency>
  </dependencies>
</project>
