#!/bin/sh
# Makes a domain of Payara Server 6 for one home, starts it, and deploys the EAR. See docs/reference/deployment.md.
set -eu
if [ $# -ne 6 ]; then
    echo "Usage: $0 PAYARA_DIRECTORY NEW_DOMAIN_DIRECTORY HOME EAR HTTP_PORT ADMIN_PORT" >&2
    exit 2
fi
payara=$1 domain=$2 home=$(readlink -f "$3") ear=$4 http_port=$5 admin_port=$6

fail() {
    echo "$1" >&2
    exit 1
}

asadmin() {
    "$payara/bin/asadmin" --interactive=false --host 127.0.0.1 --port "$admin_port" --user admin --passwordfile "$login" "$@"
}

[ -x "$payara/bin/asadmin" ] || fail "$payara has no bin/asadmin."
[ -f "$ear" ] || fail "There is no $ear."
[ -f "$home/mailfathom.yaml" ] || fail "$3 is no home: it has no mailfathom.yaml. Make one with: mfctl account add"
[ ! -e "$domain" ] || fail "$domain exists already, and is left as it is."
umask 077
mkdir -p "$(dirname "$domain")"

# Whoever can deploy can read the mail, so loopback alone is not enough.
login=$(mktemp)
trap 'rm -f "$login"' EXIT
echo "AS_ADMIN_PASSWORD=$(head -c 24 /dev/urandom | base64 | tr '+/' '-_')" >"$login"
asadmin create-domain --domaindir "$(dirname "$domain")" --adminport "$admin_port" --instanceport "$http_port" "$(basename "$domain")"
cp "$login" "$domain/config/admin-login"

# By a link, so that the home's path needs no escaping in the domain's XML.
ln -s "$home" "$domain/home"

# Before the first start, which would else listen on every interface and look for a cluster.
sed -i -f - "$domain/config/domain.xml" <<'EDITS'
/<config name="server-config"/,/<\/config>/!b
s|address="0.0.0.0"|address="127.0.0.1"|
s|<network-listener |&address="127.0.0.1" |
/<network-listener .*name="http-listener-2"/s|<network-listener |&enabled="false" |
/<network-listener .*name="http-listener-1"/s|transport="tcp"|transport="mailfathom"|
s|<transports>|&<transport name="mailfathom" write-timeout-millis="10"/>|
s|<jmx-connector |&enabled="false" |
s|<http default-virtual-server="server" |&xpowered-by="false" server-header="false" trace-enabled="false" http2-enabled="false" |
s|<thread-pool name="http-thread-pool" |&max-thread-pool-size="24" |
s|<security-service>|<security-service activate-default-principal-to-role-mapping="true">|
s|<hazelcast-config-specific-configuration|& enabled="false"|
/<config name="server-config"/a\
<jms-service type="DISABLED"/>\
<phone-home-runtime-configuration enabled="false"/>\
<batch-runtime-configuration data-source-lookup-name="java:app/jdbc/mailfathom" table-prefix="batch_"/>
/<jvm-options>-Xmx512m/{
s|512m|1g|
a\
<jvm-options>-Duser.language=en</jvm-options>\
<jvm-options>-Dorg.glassfish.startupThreadPolicy=USE_NO_THREADS</jvm-options>\
<jvm-options>-Dmailfathom.home=${com.sun.aas.instanceRoot}/home</jvm-options>
}
EDITS

asadmin start-domain --domaindir "$(dirname "$domain")" "$(basename "$domain")"
asadmin deploy --name mailfathom "$ear"
echo "MailFathom is deployed at http://127.0.0.1:$http_port. For asadmin: --port $admin_port --user admin --passwordfile $domain/config/admin-login"
