// Plays a Spritewright JSON sheet in Unity, MonoGame or any other C# engine: animations, hitboxes, frame events
// and live reload. Written by Spritewright. Exporting again replaces this file.
// Times are in seconds, angles in degrees clockwise, and y points down.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
#if UNITY_5_3_OR_NEWER
using UnityEngine;
#endif
using Fields = System.Collections.Generic.Dictionary<string, object>;

namespace Spritewright
{
    public struct Vec
    {
        public readonly double X, Y;

        public Vec(double x, double y) { X = x; Y = y; }

        internal double Length => Math.Sqrt(X * X + Y * Y);
    }

    /// <summary>Maps x, y to A·x + B·y + X, C·x + D·y + Y.</summary>
    sealed class Affine
    {
        public double A, B, C, D, X, Y;

        public double Determinant => A * D - B * C;

        public Vec Apply(Vec p) => new Vec(A * p.X + B * p.Y + X, C * p.X + D * p.Y + Y);

        public Vec Unturn(double x, double y) => new Vec((D * x - B * y) / Determinant, (A * y - C * x) / Determinant);
    }

    /// <summary>A marker in the world. X, Y is the middle of its bounds. Values holds doubles, strings and bools.</summary>
    public sealed class Shape
    {
        const double Touching = 1 + 1e-9, Flat = 1e-12;

        public readonly string Name, Type;
        public readonly IReadOnlyDictionary<string, object> Values;
        public readonly double Left, Top, Right, Bottom;
        readonly Vec[] corners;
        readonly Affine disc; // An ellipse is the unit disc under this mapping.

        internal Shape(Marker marker, Affine m)
        {
            Name = marker.Name;
            Type = marker.Type;
            Values = marker.Values;
            corners = Array.ConvertAll(marker.Corners, m.Apply);
            if (Type == "circle")
            {
                double r = marker.Radius, x = corners[0].X, y = corners[0].Y;
                var d = new Affine { A = m.A * r, B = m.B * r, C = m.C * r, D = m.D * r, X = x, Y = y };
                double width = new Vec(d.A, d.B).Length, rise = new Vec(d.C, d.D).Length;
                if (d.A * d.C + d.B * d.D < 0) rise = -rise;
                // This diagonal gives the bounds, and is all that a scale of 0 leaves.
                corners = new[] { new Vec(x - width, y - rise), new Vec(x + width, y + rise) };
                if (Math.Abs(d.Determinant) > Flat * (width * width + rise * rise)) disc = d;
            }
            Left = corners.Min(p => p.X);
            Top = corners.Min(p => p.Y);
            Right = corners.Max(p => p.X);
            Bottom = corners.Max(p => p.Y);
        }

        public double X => (Left + Right) / 2;
        public double Y => (Top + Bottom) / 2;

        /// <summary>The outline.</summary>
        public Vec[] Points => disc == null ? corners : Enumerable.Range(0, 32)
            .Select(n => disc.Apply(new Vec(Math.Cos(n * Math.PI / 16), Math.Sin(n * Math.PI / 16)))).ToArray();

        /// <summary>Shapes are filled, and touching counts.</summary>
        public bool Overlaps(Shape other)
        {
            var across = Math.Max(Left - other.Right, other.Left - Right);
            if (Math.Max(across, Math.Max(Top - other.Bottom, other.Top - Bottom)) > 1e-6) return false;
            if (disc != null && other.disc != null) return DiscsMeet(disc, other.disc);
            if (other.disc != null) return other.Overlaps(this);
            if (disc != null)
            {
                var ring = Array.ConvertAll(other.corners, p => disc.Unturn(p.X - disc.X, p.Y - disc.Y));
                return Contains(ring, new Vec()) || CountEdges(ring, MeetsUnitDisc) > 0;
            }
            return Contains(corners, other.corners[0]) || Contains(other.corners, corners[0])
                || CountEdges(corners, (p, q) => CountEdges(other.corners, (r, s) => EdgesMeet(p, q, r, s)) > 0) > 0;
        }

        static int CountEdges(Vec[] ring, Func<Vec, Vec, bool> test) =>
            ring.Where((p, i) => test(p, ring[(i + 1) % ring.Length])).Count();

        static double Side(Vec p, Vec q, Vec at) => (q.X - p.X) * (at.Y - p.Y) - (q.Y - p.Y) * (at.X - p.X);

        // By the even-odd rule.
        static bool Contains(Vec[] ring, Vec at) =>
            CountEdges(ring, (p, q) => (p.Y > at.Y) != (q.Y > at.Y) && (Side(p, q, at) > 0) == (q.Y > p.Y)) % 2 == 1;

        static bool SpansMeet(double p, double q, double r, double s) =>
            Math.Min(p, q) <= Math.Max(r, s) && Math.Min(r, s) <= Math.Max(p, q);

        static bool EdgesMeet(Vec p, Vec q, Vec r, Vec s) =>
            SpansMeet(p.X, q.X, r.X, s.X) && SpansMeet(p.Y, q.Y, r.Y, s.Y)
            && Side(p, q, r) * Side(p, q, s) <= 0 && Side(r, s, p) * Side(r, s, q) <= 0;

        static double Square(double number) => number * number;

        static bool MeetsUnitDisc(Vec p, Vec q)
        {
            double dx = q.X - p.X, dy = q.Y - p.Y;
            var along = Math.Min(Math.Max(-(p.X * dx + p.Y * dy) / Math.Max(dx * dx + dy * dy, 1e-200), 0), 1);
            return Square(p.X + along * dx) + Square(p.Y + along * dy) <= Touching;
        }

        // Where the first is the unit disc, Newton's method finds the point of the second nearest to its centre.
        static bool DiscsMeet(Affine first, Affine second)
        {
            var centre = first.Unturn(second.X - first.X, second.Y - first.Y);
            Vec across = first.Unturn(second.A, second.C), down = first.Unturn(second.B, second.D);
            double a = across.X, b = down.X, c = across.Y, d = down.Y;
            var major = (new Vec(a + d, b - c).Length + new Vec(a - d, b + c).Length) / 2;
            var turn = Math.Atan2(2 * (a * c + b * d), a * a + b * b - c * c - d * d) / 2;
            var u = centre.X * Math.Cos(turn) + centre.Y * Math.Sin(turn);
            var v = centre.Y * Math.Cos(turn) - centre.X * Math.Sin(turn);
            double wide = Square(major), narrow = Square((a * d - b * c) / major), t = 0;
            for (var step = 0; step < 64; step++)
            {
                double p = wide * Square(u / (wide + t)), q = narrow * Square(v / (narrow + t));
                var excess = Math.Sqrt(p + q) - 1;
                if (excess < 1e-13) break;
                t += excess * (p + q) / (p / (wide + t) + q / (narrow + t));
            }
            return Square(u * t / (wide + t)) + Square(v * t / (narrow + t)) <= Touching;
        }
    }

    sealed class Marker
    {
        public readonly string Name, Type;
        public readonly Fields Values;
        public readonly Vec[] Corners;
        public readonly double Radius;

        public Marker(Fields entry)
        {
            Name = (string)entry["name"];
            Type = (string)entry["type"];
            Values = Json.Values(entry);
            if (Type == "polygon")
            {
                Corners = ((List<object>)entry["vertices"]).Select(Json.Pair).ToArray();
                return;
            }
            double x = (double)entry["x"], y = (double)entry["y"];
            Corners = new[] { new Vec(x, y) };
            if (Type == "circle") Radius = (double)entry["radius"];
            if (Type != "rectangle") return;
            double right = x + (double)entry["w"], bottom = y + (double)entry["h"];
            Corners = new[] { new Vec(x, y), new Vec(right, y), new Vec(right, bottom), new Vec(x, bottom) };
        }
    }

    /// <summary>A rectangle of a page, and how to draw it: mirrored, scaled and turned about its middle, at X, Y.</summary>
    public struct Quad
    {
        public int Page, Left, Top, Width, Height;
        public float X, Y, Radians, ScaleX, ScaleY;
        public bool FlipX, FlipY;
    }

    sealed class Picture
    {
        public string Path;
        public Vec Pivot;
        public Marker[] Markers;
        public Quad[] Quads; // In the pixels of the upright, untrimmed sprite.
    }

    sealed class Step
    {
        public Picture Picture;
        public int Position;
        public double Seconds = 1;
        public Fields Values = new Fields();
    }

    /// <summary>One pass of an animation, which for ping-pong goes there and back.</summary>
    sealed class Clip
    {
        public List<Step> Steps;
        public bool Repeats, FlipX, FlipY;
    }

    /// <summary>An export in Spritewright JSON. The game loads the images that Pages names.</summary>
    public sealed class Sheet
    {
        const double PollSeconds = 0.2, SettleSeconds = 0.05;

        internal Dictionary<string, Clip> Clips;
        internal Action Poll;

        /// <summary>The image of each page, relative to the JSON file.</summary>
        public string[] Pages { get; private set; }

        public Sheet(string json)
        {
            var data = (Fields)Json.Parse(json);
            if (!data.ContainsKey("format") || !"spritewright-sheet".Equals(data["format"]) || !1.0.Equals(data["version"]))
                throw new FormatException("not Spritewright JSON of version 1");
            Pages = Json.Objects(data, "pages").Select(page => (string)page["image"]).ToArray();
            var pivot = Json.Objects(data, "global_markers").Select(entry => new Marker(entry))
                .Where(m => m.Name == "pivot" && m.Type == "point").Select(m => m.Corners[0]).FirstOrDefault();
            var pictures = Json.Objects(data, "sprites").Select(entry => ReadPicture(entry, pivot)).ToDictionary(p => p.Path);
            Clips = pictures.ToDictionary(p => p.Key, p => new Clip { Steps = new List<Step> { new Step { Picture = p.Value } } });
            var byName = Json.Objects(data, "animations").GroupBy(a => (string)a["name"]).ToDictionary(g => g.Key, g => g.First());
            foreach (var pair in byName) Clips[pair.Key] = ReadClip(pair.Value, byName, pictures);
        }

        /// <summary>
        /// From now on, actors follow changes to the file and its images. loadImages gets the images' paths, and throws
        /// if it cannot use them. A broken export leaves the last good one in use.
        /// </summary>
        public void Watch(string path, Action<string[]> loadImages = null, Action<Exception> onError = null)
        {
            Func<Sheet, string[]> images = sheet => Array.ConvertAll(sheet.Pages, page => Path.Combine(Path.GetDirectoryName(path), page));
            Func<string> stamps = () => string.Join(" ", images(this).Concat(new[] { path })
                .Select(name => new FileInfo(name)).Where(file => file.Exists).Select(file => file.LastWriteTimeUtc.Ticks + ":" + file.Length));
            var clock = System.Diagnostics.Stopwatch.StartNew();
            string seen = null, loaded = null, complaint = null;
            var pause = 0.0;
            // Loads the files once they have changed and then stayed the same for a moment.
            Poll = () =>
            {
                if (clock.Elapsed.TotalSeconds < pause) return;
                clock.Restart();
                pause = PollSeconds;
                try
                {
                    var before = seen;
                    seen = stamps();
                    if (seen != before) pause = SettleSeconds;
                    if (seen != before || seen == loaded) return;
                    var fresh = new Sheet(File.ReadAllText(path));
                    loadImages?.Invoke(images(fresh));
                    Clips = fresh.Clips;
                    Pages = fresh.Pages;
                    loaded = seen;
                    complaint = null;
                }
                catch (Exception error) // A damaged file can fail in any way.
                {
                    if (error.Message != complaint) (onError ?? Console.Error.WriteLine)(error);
                    complaint = error.Message;
                }
            };
        }

        static Picture ReadPicture(Fields entry, Vec pivot) => new Picture
        {
            Path = (string)entry["path"],
            Pivot = entry["pivot"] == null ? pivot : Json.Pair(entry["pivot"]),
            Markers = Json.Objects(entry, "markers").Select(marker => new Marker(marker)).ToArray(),
            Quads = new[] { entry }.Concat(Json.Objects(entry, "layers")).Select(part => part["region"])
                .OfType<Fields>().Select(ReadQuad).ToArray(),
        };

        static Quad ReadQuad(Fields region)
        {
            Func<string, int> read = key => (int)(double)region[key];
            var isTurned = read("rotation") != 0;
            return new Quad
            {
                Page = read("page"), Left = read("x"), Top = read("y"), Width = read("w"), Height = read("h"),
                X = read("left") + read(isTurned ? "h" : "w") / 2f,
                Y = read("top") + read(isTurned ? "w" : "h") / 2f,
                Radians = (float)(-read("rotation") * Math.PI / 180),
            };
        }

        static Clip ReadClip(Fields source, Dictionary<string, Fields> byName, Dictionary<string, Picture> pictures)
        {
            var flips = (string)source["flip"];
            for (var n = 0; source["alias_of"] != null && n < byName.Count; n++)
            {
                source = byName[(string)source["alias_of"]];
                flips += (string)source["flip"];
            }
            var loop = (string)source["loop"];
            var steps = Json.Objects(source, "frames").Select((frame, position) => new Step
            {
                Picture = pictures[(string)frame["sprite"]],
                Position = position,
                Seconds = (double)(frame["duration_ms"] ?? 1000 / (double)source["fps"]) / 1000,
                Values = Json.Values(frame),
            }).ToList();
            if (loop.Contains("pingpong"))
                for (var i = steps.Count - 2; i >= (loop == "pingpong" ? 1 : 0); i--) steps.Add(steps[i]);
            return new Clip
            {
                Steps = steps,
                Repeats = !loop.Contains("once"),
                FlipX = flips.Count(axis => axis == 'h') % 2 == 1,
                FlipY = flips.Count(axis => axis == 'v') % 2 == 1,
            };
        }
    }

    /// <summary>An animated sprite whose pivot is at X, Y. A negative Speed plays backwards.</summary>
    public sealed class Actor
    {
        const double Early = 1e-9; // A frame ends this much early, so that five ticks of 1/60 make one of 1/12.

        /// <summary>A frame that was shown. Struck holds, by marker name, those whom the swing has hit so far.</summary>
        sealed class Moment
        {
            public Clip Clip;
            public int Index;
            public readonly Dictionary<string, HashSet<Actor>> Struck = new Dictionary<string, HashSet<Actor>>();
            public Step Step => Clip.Steps[Index];
        }

        public readonly Sheet Sheet;
        public double X, Y, ScaleX = 1, ScaleY = 1, Angle, Speed = 1;
        public bool FlipX, FlipY;
        readonly List<Moment> shown = new List<Moment>(); // Every frame since the last update began.
        double elapsed;
        bool isNew; // No update has followed Play yet.

        public Actor(Sheet sheet, string animation, double x = 0, double y = 0)
        {
            Sheet = sheet;
            X = x;
            Y = y;
            Play(animation);
        }

        public string Animation { get; private set; }
        public bool Finished { get; private set; }
        /// <summary>The position in the animation, from 0.</summary>
        public int Frame => Now.Step.Position;
        /// <summary>The path of the sprite that is shown.</summary>
        public string Sprite => Now.Step.Picture.Path;
        internal Clip Clip => Now.Clip;
        Moment Now => shown[shown.Count - 1];

        /// <summary>Starts an animation, or shows the sprite with that path. One that is under way goes on.</summary>
        public void Play(string name, bool restart = false)
        {
            if (name == Animation && !(restart || Finished)) return;
            var clip = Find(name);
            if (clip == null) throw new KeyNotFoundException($"the sheet has no animation or sprite \"{name}\"");
            if (isNew) shown.Remove(Now);
            Animation = name;
            Finished = false;
            isNew = true;
            Enter(clip, Speed < 0 ? clip.Steps.Count - 1 : 0, null);
            elapsed = Speed < 0 ? Now.Step.Seconds : 0;
        }

        /// <summary>Lets time pass. Returns the values of each frame that began, even if it is already over.</summary>
        public List<IReadOnlyDictionary<string, object>> Update(double seconds)
        {
            Sheet.Poll?.Invoke();
            var clip = Find(Animation) ?? Now.Clip;
            if (clip != Now.Clip) Enter(clip, Math.Min(Now.Index, clip.Steps.Count - 1), Now);
            shown.RemoveRange(0, shown.Count - 1);
            if (seconds * Speed != 0) Advance(clip, seconds * Speed);
            var events = new List<IReadOnlyDictionary<string, object>>();
            for (var i = isNew ? 0 : 1; i < shown.Count; i++)
                if (shown[i].Step.Values.Count > 0) events.Add(shown[i].Step.Values);
            if (!isNew && shown.Count > 1) shown.RemoveAt(0);
            isNew = false;
            return events;
        }

        /// <summary>Shows the sprite with this path while swings go on, where something else plays the animations.</summary>
        public void Show(string path)
        {
            var clip = Find(path);
            if (clip == null) throw new KeyNotFoundException($"the sheet has no sprite \"{path}\"");
            Enter(clip, 0, Now);
            shown.RemoveRange(0, shown.Count - 1);
            Animation = path;
            isNew = false;
        }

        /// <summary>The current frame's markers in the world: all, or those of one name.</summary>
        public List<Shape> Markers(string name = null) => Shapes(Now, name);

        public Shape Marker(string name) => Markers(name).FirstOrDefault();

        public bool Overlaps(string name, Actor other, string otherName) => FirstOverlap(Now, name, other, otherName) != null;

        /// <summary>
        /// The marker that hits the other actor, once for each swing: a run of frames that have a marker of that name.
        /// Frames that the last update passed over count too.
        /// </summary>
        public Shape Hit(string name, Actor other, string otherName)
        {
            foreach (var moment in shown)
            {
                if (other == this || !moment.Struck.ContainsKey(name) || moment.Struck[name].Contains(other)) continue;
                var shape = FirstOverlap(moment, name, other, otherName);
                if (shape != null && moment.Struck[name].Add(other)) return shape;
            }
            return null;
        }

        /// <summary>What to draw, bottom first.</summary>
        public Quad[] Quads() => Array.ConvertAll(Now.Step.Picture.Quads, quad =>
        {
            Vec at = Placing(Now).Apply(new Vec(quad.X, quad.Y)), scale = Scale(Now);
            if (quad.Radians != 0) scale = new Vec(scale.Y, scale.X);
            quad.X = (float)at.X;
            quad.Y = (float)at.Y;
            quad.Radians += (float)(Angle * Math.PI / 180);
            quad.ScaleX = (float)Math.Abs(scale.X);
            quad.ScaleY = (float)Math.Abs(scale.Y);
            quad.FlipX = scale.X < 0;
            quad.FlipY = scale.Y < 0;
            return quad;
        });

        /// <summary>Calls line with the ends of each stroke of the markers' outlines.</summary>
        public void DrawMarkers(Action<Vec, Vec> line)
        {
            foreach (var shape in Markers())
            {
                double x = shape.X, y = shape.Y;
                var ring = shape.Points;
                if (ring.Length == 1) ring = new[] { new Vec(x - 2, y), new Vec(x, y - 2), new Vec(x + 2, y), new Vec(x, y + 2) };
                for (var i = 0; i < ring.Length; i++) line(ring[i], ring[(i + 1) % ring.Length]);
            }
        }

        Clip Find(string name)
        {
            Clip clip;
            return Sheet.Clips.TryGetValue(name, out clip) && clip.Steps.Count > 0 ? clip : null;
        }

        void Advance(Clip clip, double seconds)
        {
            int way = Math.Sign(seconds), count = clip.Steps.Count;
            var length = clip.Steps.Sum(step => step.Seconds);
            // After a long pause, one pass is enough to catch up on.
            elapsed += Math.Abs(seconds) < 2 * length ? seconds : way * length + seconds % length;
            Finished = false;
            while ((way > 0 ? Now.Step.Seconds - elapsed : elapsed) <= Early)
            {
                var left = Now;
                var index = left.Index + way;
                if (!clip.Repeats && (index < 0 || index == count))
                {
                    elapsed = way > 0 ? left.Step.Seconds : 0;
                    Finished = true;
                    return;
                }
                Enter(clip, (index + count) % count, left);
                elapsed += way > 0 ? -left.Step.Seconds : Now.Step.Seconds;
            }
        }

        void Enter(Clip clip, int index, Moment before)
        {
            shown.Add(new Moment { Clip = clip, Index = index });
            foreach (var name in Now.Step.Picture.Markers.Select(marker => marker.Name))
                Now.Struck[name] = before != null && before.Struck.ContainsKey(name) ? before.Struck[name] : new HashSet<Actor>();
        }

        Vec Scale(Moment moment) =>
            new Vec(FlipX == moment.Clip.FlipX ? ScaleX : -ScaleX, FlipY == moment.Clip.FlipY ? ScaleY : -ScaleY);

        Affine Placing(Moment moment)
        {
            double cos = Math.Cos(Angle * Math.PI / 180), sin = Math.Sin(Angle * Math.PI / 180);
            if (Angle % 90 == 0) { cos = Math.Round(cos); sin = Math.Round(sin); }
            var scale = Scale(moment);
            var m = new Affine { A = cos * scale.X, B = -sin * scale.Y, C = sin * scale.X, D = cos * scale.Y };
            var pivot = m.Apply(moment.Step.Picture.Pivot);
            m.X = X - pivot.X;
            m.Y = Y - pivot.Y;
            return m;
        }

        List<Shape> Shapes(Moment moment, string name)
        {
            var m = Placing(moment);
            return moment.Step.Picture.Markers.Where(it => name == null || it.Name == name).Select(it => new Shape(it, m)).ToList();
        }

        Shape FirstOverlap(Moment moment, string name, Actor other, string otherName)
        {
            var theirs = other.Markers(otherName);
            return Shapes(moment, name).Find(shape => theirs.Exists(shape.Overlaps));
        }
    }

#if UNITY_5_3_OR_NEWER
    /// <summary>
    /// Gives a Sprite Renderer its markers. It plays the animations itself, unless the object has an Animator. The
    /// actor's markers are in world units, with y negated.
    /// </summary>
    [RequireComponent(typeof(SpriteRenderer)), DefaultExecutionOrder(-100)]
    public sealed class SpritewrightRuntime : MonoBehaviour
    {
        static readonly Dictionary<string, Sheet> Sheets = new Dictionary<string, Sheet>();

        [Tooltip("The .sheet.json file of the export.")] public TextAsset data;
        [Tooltip("The sprites of the export. They are found from the one that the Sprite Renderer shows.")]
        public Sprite[] sprites = new Sprite[0];
        [Tooltip("In the editor, follow changes to the export while the game runs.")] public bool liveReload = true;

        SpriteRenderer view;
        Animator animator;

        /// <summary>A frame with values has begun. With an Animator, use its clips' events instead.</summary>
        public event Action<IReadOnlyDictionary<string, object>> FrameValues;

        public Actor Actor { get; private set; }

        public void Play(string animation, bool restart = false) => Actor.Play(animation, restart);

        public Shape Hit(string marker, SpritewrightRuntime other, string otherMarker) =>
            Placed().Hit(marker, other.Placed(), otherMarker);

        public bool Overlaps(string marker, SpritewrightRuntime other, string otherMarker) =>
            Placed().Overlaps(marker, other.Placed(), otherMarker);

        /// <summary>The middle of a marker in the world, or null on a frame without it.</summary>
        public Vector2? Position(string marker)
        {
            var shape = Placed().Marker(marker);
            return shape == null ? (Vector2?)null : new Vector2((float)shape.X, (float)-shape.Y);
        }

        void Awake()
        {
            view = GetComponent<SpriteRenderer>();
            animator = GetComponent<Animator>();
            var json = data.text;
            if (!Sheets.ContainsKey(json)) Sheets[json] = new Sheet(json);
            Actor = new Actor(Sheets[json], view.sprite.name);
#if UNITY_EDITOR
            if (liveReload && Actor.Sheet.Poll == null)
                Actor.Sheet.Watch(UnityEditor.AssetDatabase.GetAssetPath(data), _ => UnityEditor.AssetDatabase.Refresh(), Debug.LogException);
#endif
        }

        void Update()
        {
            if (animator != null) return;
            foreach (var values in Actor.Update(Time.deltaTime)) FrameValues?.Invoke(values);
        }

        void LateUpdate()
        {
            if (animator != null)
            {
                Actor.Sheet.Poll?.Invoke();
                Actor.FlipX = view.flipX;
                Actor.FlipY = view.flipY;
                if (view.sprite != null && Actor.Sheet.Clips.ContainsKey(view.sprite.name)) Actor.Show(view.sprite.name);
                return;
            }
            if (view.sprite.name != Actor.Sprite)
                view.sprite = Array.Find(sprites, sprite => sprite != null && sprite.name == Actor.Sprite) ?? view.sprite;
            view.flipX = Actor.FlipX != Actor.Clip.FlipX;
            view.flipY = Actor.FlipY != Actor.Clip.FlipY;
        }

        // From the matrix, so that a half turn about the y axis flips the markers as it does the art.
        Actor Placed()
        {
            var m = transform.localToWorldMatrix;
            double width = new Vec(m.m00, m.m10).Length, unit = view.sprite == null ? 1 : view.sprite.pixelsPerUnit;
            Actor.X = m.m03;
            Actor.Y = -m.m13;
            Actor.Angle = -Math.Atan2(m.m10, m.m00) * 180 / Math.PI;
            Actor.ScaleX = width / unit;
            Actor.ScaleY = (width > 0 ? (m.m00 * m.m11 - m.m01 * m.m10) / width : 0) / unit;
            return Actor;
        }

        void OnDrawGizmos()
        {
            Gizmos.color = Color.magenta;
            if (Actor != null)
                Placed().DrawMarkers((p, q) => Gizmos.DrawLine(new Vector2((float)p.X, (float)-p.Y), new Vector2((float)q.X, (float)-q.Y)));
        }

#if UNITY_EDITOR
        void OnValidate()
        {
            var path = UnityEditor.AssetDatabase.GetAssetPath(GetComponent<SpriteRenderer>().sprite);
            if (!string.IsNullOrEmpty(path)) sprites = UnityEditor.AssetDatabase.LoadAllAssetsAtPath(path).OfType<Sprite>().ToArray();
        }
#endif
    }
#endif

    /// <summary>Reads JSON into dictionaries, lists and doubles. Unity and .NET have no reader in common.</summary>
    static class Json
    {
        static readonly Regex Token = new Regex(@"\G[\s\uFEFF]*(""(?:[^""\\]|\\.)*""|[-+.\w]+|\S)");

        public static object Parse(string text)
        {
            var tokens = new Queue<string>();
            for (var match = Token.Match(text); match.Success; match = match.NextMatch()) tokens.Enqueue(match.Groups[1].Value);
            return Read(tokens);
        }

        public static IEnumerable<Fields> Objects(Fields entry, string key) =>
            entry.ContainsKey(key) ? ((List<object>)entry[key]).Cast<Fields>() : new Fields[0];

        public static Fields Values(Fields entry) => entry.ContainsKey("values") ? (Fields)entry["values"] : new Fields();

        public static Vec Pair(object list) => new Vec((double)((List<object>)list)[0], (double)((List<object>)list)[1]);

        static object Read(Queue<string> tokens)
        {
            var token = Take(tokens);
            if (token == "[")
            {
                var list = new List<object>();
                while (HasMore(tokens, "]", list.Count)) list.Add(Read(tokens));
                return list;
            }
            if (token == "{")
            {
                var fields = new Fields();
                while (HasMore(tokens, "}", fields.Count))
                {
                    var key = (string)Read(tokens);
                    Take(tokens, ":");
                    fields[key] = Read(tokens);
                }
                return fields;
            }
            if (token.Length > 1 && token[0] == '"') return Regex.Unescape(token.Substring(1, token.Length - 2));
            if (token == "true" || token == "false") return token == "true";
            return token == "null" ? null : (object)double.Parse(token, CultureInfo.InvariantCulture);
        }

        static bool HasMore(Queue<string> tokens, string closing, int count)
        {
            var isClosed = tokens.Count > 0 && tokens.Peek() == closing;
            if (isClosed || count > 0) Take(tokens, isClosed ? closing : ",");
            return !isClosed;
        }

        static string Take(Queue<string> tokens, string expected = null)
        {
            if (tokens.Count == 0) throw new FormatException("the JSON ends too soon");
            if (expected != null && tokens.Peek() != expected) throw new FormatException($"the JSON lacks a \"{expected}\"");
            return tokens.Dequeue();
        }
    }
}
