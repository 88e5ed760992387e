// A game that saves with each of .NET's own serializers.
//
//   Dotnet.exe SERIALIZER write FOLDER     writes two saves
//   Dotnet.exe SERIALIZER resave IN OUT    loads one and saves it
//   Dotnet.exe SERIALIZER faithful|lossy|trusting    serves compatcheck

using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Runtime.Serialization;
using System.Runtime.Serialization.Formatters.Binary;
using System.Text;
using System.Xml.Serialization;

public enum Mode { Easy, Normal, Hard }

[Serializable]
public struct Point { public float X, Y; }

[Serializable, XmlInclude(typeof(Sword)), KnownType(typeof(Sword))]
public class Item
{
    [XmlAttribute] public string Name;
    public int Count;
}

[Serializable]
public class Sword : Item { public double Damage; }

[Serializable]
public class Note
{
    [XmlAttribute] public string Author;
    [XmlText] public string Text;
}

[Serializable]
public class Walk { public int Steps; }

[Serializable]
public class Rest { public int Hours; }

[Serializable]
public class Route : List<Point> { public string Title; }

[Serializable]
public class Prices : Dictionary<string, int>
{
    public Prices() { }
    protected Prices(SerializationInfo info, StreamingContext context) : base(info, context) { }
}

// Extras holds what XmlSerializer cannot.
[Serializable]
public class Extras
{
    public Save Owner;
    public Item Held;
    public Dictionary<string, Item> Chest = new Dictionary<string, Item>();
    public Dictionary<Mode, int> Wins = new Dictionary<Mode, int> { { Mode.Easy, 4 }, { Mode.Hard, 9 } };
    public Dictionary<int, int> Unused = new Dictionary<int, int>();
    public Dictionary<string, int> Aliases = new Dictionary<string, int>(StringComparer.OrdinalIgnoreCase) { { "Bob", 3 } };
    public HashSet<string> Seen = new HashSet<string> { "cave", "town" };
    public Queue<int> Orders = new Queue<int>(new[] { 11, 12, 13 });
    public Stack<short> Undo = new Stack<short>(new short[] { 21, 22 });
    public LinkedList<long> Chain = new LinkedList<long>(new long[] { 31, 32 });
    public SortedDictionary<string, int> Ranks = new SortedDictionary<string, int> { { "a", 41 }, { "m", 42 } };
    public SortedList<string, int> Laps = new SortedList<string, int> { { "a", 51 }, { "m", 52 } };
    public Hashtable Table = new Hashtable { { "one", 61 }, { "two", 62 } };
    public ArrayList Things = new ArrayList { 71, "text", null, 1.5 };
    public Route Route = new Route { new Point { X = 0.1f, Y = 2.5f } };
    public Prices Prices = new Prices { { "ale", 81 } };
    public int[,] Grid = { { 1, 2, 3 }, { 4, 5, 6 } };
    public int[][] Rows = { new[] { 7 }, new[] { 8, 9 } };
    public string[] Slots = new string[300];
    public char[] Letters = { 'a', '\u00e9' };
    public char Grade = 'B';
    public decimal Debt = 12.50m;
    public TimeSpan Played = TimeSpan.FromMinutes(90);
    public Guid Key = new Guid("0f8fad5b-d9cb-469f-a165-70867728950e");
    public sbyte Mood = -3;
    public ulong Seed = ulong.MaxValue - 9;
}

[Serializable]
public class Save
{
    [XmlAttribute("version")] public int Version = 1;
    public string Name, Motto;
    public int Gold;
    public int? Bounty;
    public bool Cheated;
    public Mode Mode;
    public Point Position;
    public DateTime Born;
    public byte[] Portrait;
    public Note Note;
    public List<Item> Items = new List<Item>();
    public List<string> Flags = new List<string>();
    public List<int> Curses = new List<int>();
    [XmlElement("Pet")] public List<string> Pets = new List<string>();
    [XmlArrayItem(typeof(Walk)), XmlArrayItem(typeof(Rest))] public List<object> Diary = new List<object>();
    [XmlIgnore] public Extras Extras;
}

static class Program
{
    static readonly XmlSerializer Xml = new XmlSerializer(typeof(Save));
    static readonly DataContractSerializer Contract =
        new DataContractSerializer(typeof(Save), new[] { typeof(Walk), typeof(Rest) }, int.MaxValue, false, true, null);
    static string serializer;

    sealed class Binder : SerializationBinder
    {
        public override Type BindToType(string assembly, string name)
        {
            if (name.Contains("CompatCheck")) throw new SerializationException("not a class of a save");
            return null;
        }
    }

    static Save Sample(bool isLate)
    {
        var save = new Save
        {
            Name = isLate ? "Zo\u00eb <&>" : "123", Motto = isLate ? "onward" : "", Gold = isLate ? 950 : 17, Cheated = isLate,
            Bounty = isLate ? 40 : (int?)null, Mode = isLate ? Mode.Hard : Mode.Easy, Position = new Point { X = 1.25f, Y = isLate ? 0.1f : 3 },
            Born = new DateTime(1990, 5, isLate ? 6 : 7, 8, 9, 10, DateTimeKind.Utc), Portrait = new byte[] { 1, 2, 3, 250 },
            Note = new Note { Author = "Ann", Text = isLate ? "two\nlines" : "" },
        };
        save.Items.Add(new Item { Name = "rope", Count = 2 });
        save.Flags.Add(isLate ? "met" : "woke");
        save.Diary.Add(new Walk { Steps = 100 });
        if (isLate)
        {
            save.Items.Add(new Sword { Name = "edge", Count = 5, Damage = 7.5 });
            save.Pets.AddRange(new[] { "cat", "owl" });
            save.Diary.AddRange(new object[] { new Rest { Hours = 8 }, new Walk { Steps = 250 } });
        }
        if (serializer != "binary") return save;
        save.Extras = new Extras { Owner = save, Held = save.Items[0] };
        save.Extras.Chest["top"] = new Item { Name = "gem", Count = 6 };
        save.Extras.Route.Title = "north";
        save.Extras.Orders.Enqueue(save.Extras.Orders.Dequeue() + 3);
        return save;
    }

    static byte[] Write(Save save)
    {
        var stream = new MemoryStream();
        var text = new StringWriter(); // declares utf-16
        if (serializer == "binary") new BinaryFormatter().Serialize(stream, save);
        else if (serializer == "contract") Contract.WriteObject(stream, save);
        else Xml.Serialize(text, save);
        return serializer == "xml" ? Encoding.UTF8.GetBytes(text.ToString()) : stream.ToArray();
    }

    static Save Read(byte[] file, bool isTrusting)
    {
        var stream = new MemoryStream(file);
        if (serializer == "binary") return (Save)new BinaryFormatter { Binder = isTrusting ? null : new Binder() }.Deserialize(stream);
        return (Save)(serializer == "contract" ? Contract.ReadObject(stream) : Xml.Deserialize(new StreamReader(stream)));
    }

    static void Main(string[] args)
    {
        serializer = args[0];
        if (args[1] == "write")
        {
            Directory.CreateDirectory(args[2]);
            File.WriteAllBytes(Path.Combine(args[2], "early.sav"), Write(Sample(false)));
            File.WriteAllBytes(Path.Combine(args[2], "late.sav"), Write(Sample(true)));
            return;
        }
        if (args[1] == "resave")
        {
            File.WriteAllBytes(args[3], Write(Read(File.ReadAllBytes(args[2]), false)));
            return;
        }
        new CompatCheck.Adapter
        {
            Resave = file =>
            {
                Save save = Read(file.Bytes, args[1] == "trusting");
                if (args[1] == "lossy") save.Gold = 0;
                return Write(save);
            },
        }.RefuseOn<Exception>().Serve();
    }
}
