// The compatcheck adapter for C#: protocol 1, C# 5, no dependency. MIT licence.
//
//   if (CompatCheck.Adapter.Wanted)
//   {
//       Game game = null;
//       new CompatCheck.Adapter
//       {
//           Start = () => game = new Game(),
//           Load = save => game.Load(save.Text),
//           Save = () => game.Save(),
//       }.RefuseOn<InvalidDataException>().Serve();
//       return;
//   }
//
// Every hook runs on the thread that calls Serve. An exception is a crash, unless RefuseOn names it.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Runtime.Serialization;
using System.Text;
using System.Threading;

namespace CompatCheck
{
    /// <summary>A file, or a folder of files. A hook can return a string, a byte[] or a dictionary in its place.</summary>
    public sealed class SaveFile
    {
        public byte[] Bytes;
        /// <summary>A folder's files by path, and null for a single file.</summary>
        public Dictionary<string, byte[]> Files;

        /// <summary>The bytes as File.ReadAllText reads them.</summary>
        public string Text { get { return new StreamReader(new MemoryStream(Bytes)).ReadToEnd(); } }

        public static implicit operator SaveFile(byte[] bytes) { return bytes == null ? null : new SaveFile { Bytes = bytes }; }
        public static implicit operator SaveFile(string text) { return text == null ? null : Encoding.UTF8.GetBytes(text); }
        public static implicit operator SaveFile(Dictionary<string, byte[]> files) { return new SaveFile { Files = files }; }
    }

    /// <summary>A part of a running game. Only ID is required. State and Transient are JSON.</summary>
    public sealed class LiveObject
    {
        public string ID, Owner, GUID, Mod, State, Transient, Detection;
        public bool Placed, Unsaved;
        public long? Revision;
    }

    /// <summary>What a game shows its validator of a save with fewer slots. Cancel is the answer.</summary>
    public sealed class Validation
    {
        public string Description, EngineVersion;
        public Dictionary<string, int> Counts = new Dictionary<string, int>();
        public bool Cancel;
    }

    /// <summary>A harmless type that no save may get built. The first name is its own, and any others reach it.</summary>
    public sealed class Canary
    {
        public string[] Names;
        public Func<int> Built;
    }

    /// <summary>The canary of a game that names none of its own.</summary>
    [Serializable]
    public sealed class Bait
    {
        internal static int Count;
        public Bait() { Interlocked.Increment(ref Count); }

        // BinaryFormatter builds an object without its constructor.
        [OnDeserializing]
        void OnDeserializing(StreamingContext context) { Interlocked.Increment(ref Count); }
    }

    /// <summary>Give Resave, or Load and Save. With Start too, each further hook switches on its checks.</summary>
    public sealed class Adapter
    {
        public Func<SaveFile, SaveFile> Resave;
        /// <summary>With format: adapter, these turn a save into JSON and back.</summary>
        public Func<SaveFile, SaveFile> Decode, Encode;
        public Action Start;
        public Action<SaveFile> Load, Prescan;
        public Func<SaveFile> Save, SaveChanges;
        /// <summary>The game's state as JSON, in the shape of today's schema. Write makes a save from such a state.</summary>
        public Func<string> State;
        public Func<string, SaveFile> Write;

        /// <summary>Each takes which thing to act on, modulo how many there are, and an amount.</summary>
        public Dictionary<string, Action<int, int>> Actions = new Dictionary<string, Action<int, int>>();
        public Func<IEnumerable<LiveObject>> Objects;
        /// <summary>Is given, after each Start, the function to call with a phase and its subject.</summary>
        public Action<Action<string, string>> Observe;
        public Action<string> Mark, DisableMod, RegisterMod;
        /// <summary>Starts a save in the background, and returns the function that waits for it.</summary>
        public Func<Func<SaveFile>> BeginSave;
        /// <summary>Replaces the game's validator. Null leaves it with none.</summary>
        public Action<Action<Validation>> SetValidator;
        /// <summary>Is given, after each Start, a listener for the event that follows a restore.</summary>
        public Action<Action> OnRestored;
        public Func<IEnumerable<string>> Losses;
        public Func<string, bool> FindItem;
        public string[] Items;

        /// <summary>Returns an object's entry, or null.</summary>
        public Func<string, string> Capture, CaptureByGUID;
        public Func<string, string, bool> Apply;
        public Func<string, string, string[], bool> ApplyByGUID;
        public int EntryLength, EntryDepth;
        public Action SelfCheck;
        public Canary Canary = new Canary
        {
            Names = new[] { typeof(Bait).FullName + ", " + typeof(Bait).Assembly.GetName().Name },
            Built = () => Bait.Count,
        };

        /// <summary>Whether compatcheck started this process.</summary>
        public static bool Wanted { get { return !string.IsNullOrEmpty(Token); } }

        /// <summary>Declares the exception by which the game says no.</summary>
        public Adapter RefuseOn<T>() where T : Exception
        {
            refusals.Add(typeof(T));
            return this;
        }

        /// <summary>Says, from a hook, that the game refused without an exception.</summary>
        public void Refuse(string reason) { reply.Fail("refused", reason); }

        /// <summary>Says, from a hook, that the game loaded a backup in the save's place.</summary>
        public void Recover(string reason) { reply.Fail("recovered", reason); }

        /// <summary>Answers over loopback TCP until compatcheck has finished.</summary>
        public void Serve()
        {
            int port;
            if (!int.TryParse(Environment.GetEnvironmentVariable("COMPATCHECK_PORT"), out port))
            {
                ServeOnStreams();
                return;
            }
            using (var client = new TcpClient { NoDelay = true })
            {
                client.Connect(IPAddress.Loopback, port);
                Serve(client.GetStream(), client.GetStream());
            }
        }

        /// <summary>Answers over standard input and output. What the game prints goes to standard error.</summary>
        public void ServeOnStreams()
        {
            Console.SetOut(Console.Error);
            Serve(Console.OpenStandardInput(), Console.OpenStandardOutput());
        }

        static string Token { get { return Environment.GetEnvironmentVariable("COMPATCHECK_TOKEN"); } }

        readonly List<Type> refusals = new List<Type>();
        readonly Dictionary<string, Action<Message>> verbs = new Dictionary<string, Action<Message>>();
        volatile Message reply = new Message("ok");
        Message meanwhile;
        Func<SaveFile> finishSave;
        int games;

        void Serve(Stream from, Stream to)
        {
            if (!Wanted) throw new InvalidOperationException("This is for compatcheck to start; name it as target.serve.");
            if (State == null && (Objects != null || OnRestored != null)) throw new InvalidOperationException("Objects and OnRestored need State.");
            OfferSaves();
            OfferPlay();
            Hello().WriteTo(to);
            from = new BufferedStream(from, 1 << 16);
            for (Message request; (request = Message.Read(from)) != null;) Answer(request).WriteTo(to);
        }

        void Offer(string verb, object hook, Action<Message> answer)
        {
            if (hook != null) verbs[verb] = answer;
        }

        void OfferSaves()
        {
            Offer("resave", Resave, m => Give(Resave(m.Save())));
            Offer("write", Write, m => Give(Write(m.Text("state"))));
            Offer("decode", Decode, m => Give(Decode(m.Save())));
            Offer("encode", Encode, m => Give(Encode(m.Save())));
            Offer("start", Start, m => StartGame());
            Offer("load", Load, LoadAndListLosses);
            Offer("prescan", Prescan, m => Prescan(m.Save()));
            Offer("save", Save, m => Give(Save()));
            Offer("save-changes", SaveChanges, m => Give(SaveChanges()));
            Offer("begin-save", BeginSave, m => finishSave = BeginSave());
            Offer("finish-save", BeginSave, m => Give(finishSave == null ? null : finishSave()));
        }

        void OfferPlay()
        {
            Offer("look", State, m => Look());
            Offer("act", Actions.Values.FirstOrDefault(), m => Actions[m.Text("name")](m.Number("which"), m.Number("amount")));
            Offer("mark", Mark, m => Mark(m.Text("name")));
            Offer("validator", SetValidator, m => SetValidator(Validator(m.Text("name"))));
            Offer("disable-mod", DisableMod, m => DisableMod(m.Text("name")));
            Offer("register-mod", RegisterMod, m => RegisterMod(m.Text("name")));
            Offer("find-item", FindItem, m => RefuseUnless(FindItem(m.Text("name"))));
            Offer("capture", Capture, m => GiveEntry(Capture(m.Text("name"))));
            Offer("capture-by-guid", CaptureByGUID, m => GiveEntry(CaptureByGUID(m.Text("name"))));
            Offer("apply", Apply, m => RefuseUnless(Apply(m.Text("name"), m.Text("text"))));
            Offer("apply-by-guid", ApplyByGUID, m =>
                RefuseUnless(ApplyByGUID(m.Text("name"), m.Text("text"), m.Has("no-list") ? null : m.Texts("allowed"))));
            Offer("self-check", SelfCheck, m => SelfCheck());
        }

        Message Hello()
        {
            var hello = new Message("hello");
            hello.Add("protocol", 1);
            hello.Add("verb", verbs.Keys);
            hello.Add("action", Actions.Keys);
            hello.Add("item", Items);
            hello.Add("entry-length", EntryLength);
            hello.Add("entry-depth", EntryDepth);
            if (Canary != null) hello.Add("canary", Canary.Names);
            if (Objects != null) hello.Add("reports", "objects");
            if (Observe != null) hello.Add("reports", "events");
            if (OnRestored != null) hello.Add("reports", "restored");
            if (Losses != null) hello.Add("reports", "losses");
            return hello;
        }

        Message Answer(Message request)
        {
            reply = new Message("ok");
            meanwhile = request.Inner("meanwhile");
            int before = Canary == null ? 0 : Canary.Built();
            Attempt(request);
            meanwhile = null;
            if (Canary != null) reply.Add("canaries", Canary.Built() - before);
            return reply;
        }

        void Attempt(Message request)
        {
            try
            {
                verbs[request.Verb](request);
            }
            catch (Exception e)
            {
                if (refusals.Any(type => type.IsInstanceOfType(e))) Refuse(e.Message);
                else reply.Crash(e.GetType().FullName + ": " + e.Message, e.ToString());
            }
        }

        void StartGame()
        {
            int game = ++games; // a game that is a singleton keeps its old listeners, which must fall silent
            finishSave = null;
            Start();
            if (Observe != null) Observe((phase, subject) => { if (game == games) Report(phase, subject); });
            if (OnRestored != null) OnRestored(() => { if (game == games) reply.Add("restored", State()); });
        }

        void LoadAndListLosses(Message request)
        {
            Load(request.Save());
            if (reply.IsOk && Losses != null) reply.Add("loss", Losses());
        }

        void Look()
        {
            reply.Add("state", State());
            if (Objects != null) reply.Add("object", Objects().Select(o => Json.Of(o)));
        }

        void Give(SaveFile save)
        {
            if (save == null) Refuse("the game gave no save");
            else reply.Add(save);
        }

        void GiveEntry(string entry)
        {
            RefuseUnless(!string.IsNullOrEmpty(entry));
            reply.Add("text", entry);
        }

        void RefuseUnless(bool done)
        {
            if (!done) Refuse("");
        }

        Action<Validation> Validator(string name)
        {
            if (name == "none") return null;
            return shown =>
            {
                reply.Add("validation", Json.Of(shown));
                if (name != "silent") shown.Cancel = name == "cancels";
            };
        }

        void Report(string phase, string subject)
        {
            reply.Add("event", phase + " " + subject);
            if (phase == "log" || string.IsNullOrEmpty(subject)) return;
            Message request = Interlocked.Exchange(ref meanwhile, null), outer = reply, inner = new Message("ok");
            if (request == null) return;
            reply = inner;
            Attempt(request);
            reply = outer;
            if (inner.Verb == "crashed") outer.Crash(inner.Text("reason"), inner.Text("trace"));
            outer.Add("meanwhile", inner.IsOk ? "ok" : "refused");
            outer.Add("meanwhile-text", inner.Text("text"));
        }
    }

    sealed class Message
    {
        public string Verb;
        readonly List<KeyValuePair<string, byte[]>> fields = new List<KeyValuePair<string, byte[]>>();

        public Message(string verb) { Verb = verb; }

        public bool IsOk { get { return Verb == "ok"; } }

        public void Fail(string verb, string reason)
        {
            if (!IsOk) return;
            Verb = verb;
            Add("reason", (reason ?? "").Replace('\n', ' '));
        }

        public void Crash(string reason, string trace)
        {
            lock (fields) fields.RemoveAll(f => f.Key == "reason");
            Verb = "ok";
            Fail("crashed", reason);
            Add("trace", trace);
        }

        // A background save may report events from another thread.
        public void Add(string name, byte[] data) { lock (fields) fields.Add(new KeyValuePair<string, byte[]>(name, data)); }
        public void Add(string name, string text) { Add(name, Encoding.UTF8.GetBytes(text ?? "")); }
        public void Add(string name, int number) { Add(name, Json.Number(number)); }
        public void Add(string name, IEnumerable<string> texts) { foreach (string text in texts ?? new string[0]) Add(name, text); }

        public void Add(SaveFile save)
        {
            if (save.Files == null)
            {
                Add("save", save.Bytes);
                return;
            }
            Add("folder", "");
            foreach (var file in save.Files)
            {
                Add("file", file.Key);
                Add("save", file.Value);
            }
        }

        byte[][] All(string name) { return fields.Where(f => f.Key == name).Select(f => f.Value).ToArray(); }
        public bool Has(string name) { return All(name).Length > 0; }
        public string[] Texts(string name) { return All(name).Select(data => Encoding.UTF8.GetString(data)).ToArray(); }
        public string Text(string name) { return Texts(name).FirstOrDefault() ?? ""; }
        public int Number(string name) { return (int)(long.Parse(Text(name), CultureInfo.InvariantCulture) & int.MaxValue); }

        public SaveFile Save()
        {
            byte[][] contents = All("save");
            if (!Has("folder")) return contents.FirstOrDefault() ?? new byte[0];
            string[] paths = Texts("file");
            return Enumerable.Range(0, paths.Length).ToDictionary(i => paths[i], i => contents[i]);
        }

        public Message Inner(string name)
        {
            if (!Has(name)) return null;
            var inner = new Message(Text(name));
            foreach (var f in fields.Where(f => f.Key.StartsWith(name + "-", StringComparison.Ordinal))) inner.Add(f.Key.Substring(name.Length + 1), f.Value);
            return inner;
        }

        // Returns null when compatcheck has gone.
        public static Message Read(Stream from)
        {
            try
            {
                var reader = new BinaryReader(from);
                var header = new StringBuilder();
                for (byte b; (b = reader.ReadByte()) != '\n';) header.Append((char)b);
                string[] words = header.ToString().Split(' ');
                var message = new Message(words[1]);
                foreach (string[] field in words.Skip(2).Select(word => word.Split('=')))
                {
                    int length = int.Parse(field[1], CultureInfo.InvariantCulture);
                    byte[] data = reader.ReadBytes(length);
                    if (data.Length < length) return null;
                    message.Add(field[0], data);
                }
                return message;
            }
            catch (IOException)
            {
                return null;
            }
        }

        public void WriteTo(Stream to)
        {
            var whole = new MemoryStream();
            lock (fields)
            {
                string lengths = string.Concat(fields.Select(f => " " + f.Key + "=" + Json.Number(f.Value.Length)));
                byte[] header = Encoding.UTF8.GetBytes("@" + Environment.GetEnvironmentVariable("COMPATCHECK_TOKEN") + " " + Verb + lengths + "\n");
                whole.Write(header, 0, header.Length);
                foreach (var f in fields) whole.Write(f.Value, 0, f.Value.Length);
            }
            whole.WriteTo(to);
            to.Flush();
        }
    }

    static class Json
    {
        public static string Of(LiveObject o)
        {
            return Members(
                "id", Text(o.ID), "owner", Text(o.Owner), "guid", Text(o.GUID), "mod", Text(o.Mod), "detection", Text(o.Detection),
                "placed", Flag(o.Placed), "unsaved", Flag(o.Unsaved), "state", o.State, "transient", o.Transient,
                "revision", o.Revision.HasValue ? Number(o.Revision.Value) : null);
        }

        public static string Of(Validation v)
        {
            string counts = Members(v.Counts.SelectMany(count => new[] { count.Key, Number(count.Value) }).ToArray());
            return Members("description", Text(v.Description), "engineVersion", Text(v.EngineVersion), "counts", counts, "cancel", Flag(v.Cancel));
        }

        public static string Number(long number) { return number.ToString(CultureInfo.InvariantCulture); }
        static string Flag(bool flag) { return flag ? "true" : "false"; }

        static string Text(string text)
        {
            if (text == null) return null;
            return "\"" + string.Concat(text.Select(c => c < ' ' || c == '"' || c == '\\' ? "\\u" + ((int)c).ToString("x4") : c.ToString())) + "\"";
        }

        // Takes each name and then its JSON, or null to leave it out.
        static string Members(params string[] pairs)
        {
            var present = Enumerable.Range(0, pairs.Length / 2).Where(i => pairs[2 * i + 1] != null);
            return "{" + string.Join(",", present.Select(i => Text(pairs[2 * i]) + ":" + pairs[2 * i + 1])) + "}";
        }
    }
}
