# Sourced by the scripts beside it: points JAVA_HOME at a JDK 21 or later, or says how to get one.
# With needed=java, a runtime is enough.
needed=${needed:-javac}

is_suitable_jdk() {
    [ -x "$1/bin/$needed" ] && [ -r "$1/release" ] || return 1
    major=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release")
    [ "${major:-0}" -ge 21 ]
}

find_jdk() {
    on_path=$(command -v "$needed") && on_path=$(dirname "$(dirname "$(readlink -f "$on_path")")")
    for candidate in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /usr/java/* /opt/java/* \
        "${HOME:-}"/.sdkman/candidates/java/* /Library/Java/JavaVirtualMachines/*/Contents/Home \
        /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
        if is_suitable_jdk "$candidate"; then
            export JAVA_HOME="$candidate"
            return 0
        fi
    done
    if [ "$needed" = java ]; then kind="a Java runtime" package=jre-headless; else kind="a JDK" package=jdk; fi
    echo "MailFathom needs $kind, version 21 or later, and none was found." >&2
    echo "Install one (apt install openjdk-21-$package, or brew install openjdk), or set JAVA_HOME to it." >&2
    exit 1
}

run_maven() {
    if ! command -v mvn >/dev/null; then
        echo "MailFathom is built with Maven, and mvn was not found. Install it: apt install maven, or brew install maven." >&2
        exit 1
    fi
    # From JDK 24 on, Maven's own libraries cause warnings that say nothing about this project.
    quiet=--enable-native-access=ALL-UNNAMED
    [ "$major" -lt 24 ] || quiet="$quiet --sun-misc-unsafe-memory-access=allow"
    # A build is over before the slower compiler would pay.
    MAVEN_OPTS="$quiet -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m ${MAVEN_OPTS:-}" mvn --batch-mode --no-transfer-progress "$@"
}

find_jdk
