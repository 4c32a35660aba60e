<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE payara-web-app PUBLIC "-//Payara.fish//DTD Payara Server 4 Servlet 3.0//EN" "https://docs.payara.fish/schemas/payara-web-app_4.dtd">
<payara-web-app>
  <context-root>/</context-root>
  <!-- Payara ships its own H2, Jackson and Reactor, in other versions. -->
  <class-loader delegate="false"/>
  <!-- Only the project's own jars hold components; scanning the libraries takes seconds. -->
  <scanning-exclude>*</scanning-exclude>
  <scanning-include>ejb-module*</scanning-include>
  <scanning-include>mcp-servlet*</scanning-include>
  <scanning-include>admin-jaxrs*</scanning-include>
  <scanning-include>batch-jobs*</scanning-include>
</payara-web-app>
