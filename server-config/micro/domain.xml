<?xml version="1.0" encoding="UTF-8"?>
<!--
  The domain that mfctl starts Payara Micro with: one HTTP listener on the configured address, and nothing else
  that listens, joins a cluster or calls out. mfctl sets mailfathom.listen.address and .port.
-->
<domain log-root="${com.sun.aas.instanceRoot}/logs" application-root="${com.sun.aas.instanceRoot}/applications" version="10.0">
  <hazelcast-runtime-configuration/>
  <security-configurations>
    <authorization-service name="authorizationService" default="true">
      <security-provider name="simpleAuthorization" type="Simple" provider-name="simpleAuthorizationProvider">
        <authorization-provider-config name="simpleAuthorizationProviderConfig" support-policy-deploy="false"/>
      </security-provider>
    </authorization-service>
  </security-configurations>
  <system-applications/>
  <applications/>
  <resources>
    <context-service jndi-name="concurrent/__defaultContextService" object-type="system-all"/>
    <managed-executor-service jndi-name="concurrent/__defaultManagedExecutorService" object-type="system-all"
                              core-pool-size="10" maximum-pool-size="10" long-running-tasks="true"/>
    <managed-scheduled-executor-service jndi-name="concurrent/__defaultManagedScheduledExecutorService"
                                        object-type="system-all" core-pool-size="2"/>
    <managed-thread-factory jndi-name="concurrent/__defaultManagedThreadFactory" object-type="system-all"/>
  </resources>
  <servers>
    <server name="server" config-ref="server-config">
      <resource-ref ref="concurrent/__defaultContextService"/>
      <resource-ref ref="concurrent/__defaultManagedExecutorService"/>
      <resource-ref ref="concurrent/__defaultManagedScheduledExecutorService"/>
      <resource-ref ref="concurrent/__defaultManagedThreadFactory"/>
    </server>
  </servers>
  <configs>
    <config name="server-config">
      <network-config>
        <protocols>
          <protocol name="http-listener">
            <http default-virtual-server="server" max-connections="-1" xpowered-by="false" server-header="false"
                  trace-enabled="false" http2-enabled="false" request-timeout-seconds="300">
              <file-cache enabled="false"/>
            </http>
          </protocol>
        </protocols>
        <network-listeners>
          <network-listener name="http-listener" address="${mailfathom.listen.address}" port="${mailfathom.listen.port}"
                            protocol="http-listener" transport="tcp" thread-pool="http-thread-pool"/>
        </network-listeners>
        <transports>
          <!-- The application writes only when there is room. A write that would wait is for a client that asks on and never reads. -->
          <transport name="tcp" byte-buffer-type="HEAP" write-timeout-millis="10"/>
        </transports>
      </network-config>
      <http-service access-logging-enabled="false">
        <access-log/>
        <virtual-server id="server" network-listeners="http-listener"/>
      </http-service>
      <thread-pools>
        <!-- Fewer than the database's connections, so that requests cannot starve the mirror of one. -->
        <thread-pool name="http-thread-pool" min-thread-pool-size="4" max-thread-pool-size="24" max-queue-size="4096"/>
        <thread-pool name="thread-pool-1" min-thread-pool-size="1" max-thread-pool-size="8"/>
      </thread-pools>
      <ejb-container steady-pool-size="0" max-pool-size="32" session-store="${com.sun.aas.instanceRoot}/session-store">
        <ejb-timer-service ejb-timer-service="None"/>
      </ejb-container>
      <batch-runtime-configuration data-source-lookup-name="java:app/jdbc/mailfathom" table-prefix="batch_"/>
      <transaction-service tx-log-dir="${com.sun.aas.instanceRoot}/logs"/>
      <connector-service class-loading-policy="global"/>
      <security-service activate-default-principal-to-role-mapping="true">
        <auth-realm name="file" classname="com.sun.enterprise.security.auth.realm.file.FileRealm">
          <property name="file" value="${com.sun.aas.instanceRoot}/config/keyfile"/>
          <property name="jaas-context" value="fileRealm"/>
        </auth-realm>
        <jacc-provider name="default" policy-provider="org.glassfish.exousia.modules.def.DefaultPolicy"
                       policy-configuration-factory-provider="org.glassfish.exousia.modules.def.DefaultPolicyConfigurationFactory"/>
      </security-service>
      <admin-service type="das-and-server" system-jmx-connector-name="system">
        <jmx-connector name="system" enabled="false" address="127.0.0.1" port="8686" auth-realm-name="file"/>
        <das-config autodeploy-enabled="false" dynamic-reload-enabled="false"/>
      </admin-service>
      <hazelcast-config-specific-configuration enabled="false"/>
      <phone-home-runtime-configuration enabled="false"/>
      <availability-service availability-enabled="false"/>
      <microprofile-config/>
      <microprofile-metrics-configuration/>
      <payara-executor-service-configuration/>
      <log-service/>
      <java-config/>
    </config>
  </configs>
  <property name="administrative.domain.name" value="domain1"/>
</domain>
