package org.mailfathom.testing;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** A DNS resolver on loopback that knows only what a test has told it. */
public final class StandInDns implements AutoCloseable {
    public volatile boolean failing;

    /** The names that were looked up. */
    public final List<String> asked = new CopyOnWriteArrayList<>();

    private final List<Record> records = new CopyOnWriteArrayList<>();
    private final DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());

    public StandInDns() throws IOException {
        Thread.ofPlatform().daemon().start(this::serve);
    }

    /** The configuration's key that leads here. */
    public String setting() {
        return "dns: {server: 127.0.0.1, port: " + socket.getLocalPort() + "}";
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) socket.getLocalSocketAddress();
    }

    /** Each line as in a zone file, with no class and no time: "example.org MX 10 mx.example.org". */
    public void publish(String zone) throws IOException {
        records.clear();
        for (String line : zone.lines().toList()) {
            List<String> parts = Splitter.on(' ').limit(3).splitToList(line);
            records.add(Record.fromString(
                    Name.fromString(parts.get(0), Name.root),
                    Type.value(parts.get(1)),
                    DClass.IN,
                    60,
                    parts.get(2),
                    Name.root));
        }
    }

    private void serve() {
        try {
            while (true) {
                var packet = new DatagramPacket(new byte[2_048], 2_048);
                socket.receive(packet);
                var message = new Message(packet.getData());
                Record question = message.getQuestion();
                asked.add(question.getName().toString(true));
                List<Record> known = records.stream()
                        .filter(record -> record.getName().equals(question.getName()))
                        .toList();
                message.getHeader().setFlag(Flags.QR);
                message.getHeader()
                        .setRcode(failing ? Rcode.SERVFAIL : known.isEmpty() ? Rcode.NXDOMAIN : Rcode.NOERROR);
                known.stream()
                        .filter(record -> record.getType() == question.getType())
                        .forEach(record -> message.addRecord(record, Section.ANSWER));
                packet.setData(message.toWire());
                socket.send(packet);
            }
        } catch (IOException closed) {
            socket.close();
        }
    }

    @Override
    public void close() {
        socket.close();
    }
}
