<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE glassfish-application PUBLIC "-//GlassFish.org//DTD GlassFish Application Server 3.1 Java EE Application 6.0//EN" "http://glassfish.org/dtds/glassfish-application_6_0-1.dtd">
<glassfish-application>
  <!-- Payara ships its own H2, Jackson and Angus Mail, in other versions. -->
  <classloading-delegate>false</classloading-delegate>
</glassfish-application>
