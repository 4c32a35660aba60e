<?xml version="1.0" encoding="UTF-8"?>
<arquillian xmlns="http://jboss.org/schema/arquillian">
  <container qualifier="payara-micro" default="true">
    <configuration>
      <property name="microJar">${checkout}/mfctl/target/payara-micro.jar</property>
      <property name="randomHttpPort">false</property>
      <property name="autoBindHttp">false</property>
      <property name="outputToConsole">false</property>
      <property name="startupTimeoutInSeconds">300</property>
      <!-- DeploymentIT writes this file, with the home and the port. -->
      <property name="cmdOptions">@target/arquillian-options</property>
      <property name="extraMicroOptions">--nohazelcast --disablephonehome --domainconfig ../server-config/micro/domain.xml</property>
    </configuration>
  </container>
</arquillian>
