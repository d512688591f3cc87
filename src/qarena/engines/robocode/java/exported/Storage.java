package qarena.exported;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import robocode.AdvancedRobot;
import robocode.RobocodeFileOutputStream;

/** The robot's files: the values that it came with, and a NumPy archive of what it has learned since. */
final class Storage {
    private static final class Array {
        String name;
        final List<Object> rows = new ArrayList<>(); // each a double[] or a long[]
        String header;
        int count;

        void addRows(Object numbers) {
            if (numbers instanceof Object[]) {
                for (Object inner : (Object[]) numbers) {
                    addRows(inner);
                }
            } else {
                rows.add(numbers);
                count += numbers instanceof double[] ? ((double[]) numbers).length : ((long[]) numbers).length;
            }
        }

        /** Counts are saved in 32 bits. */
        boolean holdsCounts() {
            return header.contains("'>i4'");
        }

        ByteBuffer allocate() {
            return ByteBuffer.allocate(count * (holdsCounts() ? Integer.BYTES : Long.BYTES));
        }
    }

    private final AdvancedRobot robot;
    private final File file;
    private final long stamp;
    private final Host host;
    private final String progressHeader;
    private final List<Array> arrays = new ArrayList<>();

    Storage(AdvancedRobot robot, long stamp, Host host, String progressHeader) {
        this.robot = robot;
        this.file = robot.getDataFile("learned.npz");
        this.stamp = stamp;
        this.host = host;
        this.progressHeader = progressHeader;
    }

    /** The content of a gzip file, whose checksum shows any damage. */
    static ByteBuffer unpack(File file) {
        try (InputStream in = new GZIPInputStream(new FileInputStream(file), 1 << 16)) {
            ByteArrayOutputStream content = new ByteArrayOutputStream();
            byte[] chunk = new byte[1 << 16];
            for (int count; (count = in.read(chunk)) >= 0; ) {
                content.write(chunk, 0, count);
            }
            return ByteBuffer.wrap(content.toByteArray());
        } catch (IOException error) {
            throw refusal(file, "is missing, damaged or cut short. Export the robot again");
        }
    }

    void add(String name, Object numbers, String header) {
        Array array = new Array();
        array.name = name;
        array.addRows(numbers);
        array.header = header;
        arrays.add(array);
    }

    void load() {
        if (file.length() == 0) { // Robocode makes an empty file when it is first asked for
            robot.out.println("Nothing has been saved yet, so learning starts from the exported values.");
            return;
        }
        try (ZipInputStream zip = new ZipInputStream(new FileInputStream(file))) {
            DataInputStream in = open(zip, "progress", progressHeader);
            if (in.readLong() != stamp) {
                throw refusal(file, "was learned by another export of this name. Move or delete it");
            }
            host.rounds = in.readLong();
            for (Array array : arrays) {
                read(open(zip, array.name, array.header), array);
            }
            zip.closeEntry(); // which tests the last checksum
        } catch (IOException error) {
            throw refusal(file, "is damaged or cut short. Delete it to start again from the exported values");
        }
        robot.out.println("Learning goes on after " + host.rounds + " rounds.");
    }

    void save() throws IOException {
        // All is made ready first, so that the old file is gone for as short a time as can be.
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(content)) {
            put(zip, "progress", progressHeader, ByteBuffer.allocate(16).putLong(stamp).putLong(host.rounds));
            for (Array array : arrays) {
                put(zip, array.name, array.header, bytesOf(array));
            }
        }
        try (OutputStream out = new RobocodeFileOutputStream(file)) {
            out.write(content.toByteArray());
        }
    }

    private static DataInputStream open(ZipInputStream zip, String name, String header) throws IOException {
        ZipEntry entry = zip.getNextEntry();
        if (entry == null || !entry.getName().equals(name + ".npy")) {
            throw new IOException(name + " is missing");
        }
        DataInputStream in = new DataInputStream(zip);
        in.readFully(new byte[header.length()]);
        return in;
    }

    private static void read(DataInputStream in, Array array) throws IOException {
        ByteBuffer bytes = array.allocate();
        in.readFully(bytes.array());
        boolean counts = array.holdsCounts();
        for (Object row : array.rows) {
            if (row instanceof double[]) {
                double[] floats = (double[]) row;
                for (int i = 0; i < floats.length; i++) {
                    floats[i] = bytes.getDouble();
                }
            } else {
                long[] ints = (long[]) row;
                for (int i = 0; i < ints.length; i++) {
                    ints[i] = counts ? bytes.getInt() : bytes.getLong();
                }
            }
        }
    }

    private static ByteBuffer bytesOf(Array array) {
        ByteBuffer bytes = array.allocate();
        boolean counts = array.holdsCounts();
        for (Object row : array.rows) {
            if (row instanceof double[]) {
                for (double number : (double[]) row) {
                    bytes.putDouble(number);
                }
            } else {
                for (long number : (long[]) row) {
                    if (counts) {
                        bytes.putInt((int) Math.min(number, Integer.MAX_VALUE));
                    } else {
                        bytes.putLong(number);
                    }
                }
            }
        }
        return bytes;
    }

    private static void put(ZipOutputStream zip, String name, String header, ByteBuffer bytes) throws IOException {
        zip.putNextEntry(new ZipEntry(name + ".npy"));
        new DataOutputStream(zip).writeBytes(header);
        zip.write(bytes.array());
    }

    private static RuntimeException refusal(File file, String cause) {
        return new IllegalStateException("This robot will not play without its values: " + file + " " + cause + ".");
    }
}
