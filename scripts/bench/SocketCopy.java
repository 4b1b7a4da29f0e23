import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.Path;

/** Sends the files over loopback with sendfile, as a broker does, reads and drops them, and prints the seconds. */
public class SocketCopy {
  public static void main(String[] files) throws Exception {
    var server = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    new Thread(() -> {
      try (var out = server.accept()) {
        for (String name : files) {
          try (var file = FileChannel.open(Path.of(name))) {
            for (long sent = 0; sent < file.size();) sent += file.transferTo(sent, file.size() - sent, out);
          }
        }
      } catch (Exception error) {
        error.printStackTrace();
        System.exit(1);
      }
    }).start();
    long start = System.nanoTime();
    try (var in = SocketChannel.open(server.getLocalAddress())) {
      for (var buffer = ByteBuffer.allocateDirect(1 << 20); in.read(buffer.clear()) >= 0;);
    }
    System.out.println((System.nanoTime() - start) / 1e9);
  }
}
