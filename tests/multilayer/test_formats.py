import gzip
import json
import subprocess
import sys
from random import Random

import networkx as nx
import pytest
from hypothesis import given
from support import ROOT, networks

from verify.cli.network_options import NetworkOptions
from verify.errors import InputError
from verify.multilayer.examples import read_configurations
from verify.multilayer.formats.builder import Builder
from verify.multilayer.formats.instances import parse_graph6
from verify.multilayer.formats.layer_files import add_file
from verify.multilayer.formats.names import Format
from verify.multilayer.formats.reader import load, load_one, read_network, read_networks
from verify.multilayer.network import Network

EXAMPLES = ROOT / "small_instances"
SMALL = {"work": {"ab", "bc"}, "home": {"ac", "cd"}}


def named_edges(network):
    return {
        network.layer_name(i): {"".join(sorted(map(network.name, edge))) for edge in layer}
        for i, layer in enumerate(network.layers)
    }


def parse(text, format):
    builder = Builder("-")
    add_file(builder, text, "-", format)
    return builder.build()


@pytest.fixture
def files(tmp_path):
    """Write files, given as name=text with _ for the last dot, and return the first."""

    def write(**texts):
        paths = [tmp_path / ".".join(name.rsplit("_", 1)) for name in texts]
        for path, text in zip(paths, texts.values(), strict=True):
            path.write_bytes(text.encode())
        return paths[0]

    return write


@pytest.mark.parametrize("name", ["office.mpx", "office_multiplex.edges", "office"])
def test_the_example_is_the_same_in_every_format(name):
    with pytest.warns(UserWarning, match="two directions of 1 edge"):
        expected = read_network(EXAMPLES / "office.csv")
    network = read_network(EXAMPLES / name)
    assert network.names == expected.names == ("Ada", "Ben", "Cleo", "Dev", "Eve")
    assert named_edges(network) == named_edges(expected)
    assert network.edge_count == 8


BODY = "a,b,work\nb,c,work\na,c,home\nc,d,home\n"


@pytest.mark.parametrize(
    "text",
    [
        "source,target,layer\n" + BODY,
        "\ufeffFrom;TO;Relation\r\n" + BODY.replace(",", ";").replace("\n", "\r\n"),
        "Survey of 2020\nEdges from source to target\n\nNode 1,Node 2,Layer ID\n" + BODY,
        "Survey, by us, 2020\nsource,target,layer\n" + BODY,
        "source,target,layer\na,b,work\nb,c,work\nsource,target,layer\na,c,home\nc,d,home\n",
        "a,b,work\nsource,target,layer\nb,c,work\na,c,home\nc,d,home\n",
        ",layer,note,v,u\n0,work,,a,b\n1,work,x,b,c\n2,home,,a,c\n3,home,,c,d\n",
        "Source,Target,Type\n" + BODY,
        "#source,target,layer\n" + BODY,
        "# u v layer\n" + BODY.replace(",", " "),
        BODY,
        BODY + "#a,d,home\n",
        "work a b\nwork b c 2.5\nhome a c\nhome c d\n",
        "a work b work 1\nb work c work 1\na home c home 1\nc home d home 1\na home a work 1\n",
        "a work b work\nb work c work\na home c home\nc home d home\n",
        "from_actor,from_layer,to_actor,to_layer,dir\n"
        "a,work,b,work,0\nb,work,c,work,0\na,home,c,home,0\nc,home,d,home,0\n",
        "-- remark\n#TYPE multiplex\n#EDGES\n" + BODY,
    ],
)
def test_spellings_of_one_network(files, text):
    assert named_edges(load_one(files(net_txt=text)).network) == SMALL


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2 3\n2 3 1\n3 1 2\n", "--format layer-u-v or --format u-v-layer or --format u-v"),
        ("a b 1\nb c 2\nc a 1\n", "could mean .*`u v layer` or `u v weight`"),
        ("1 2 5\n1 3 7\n1 4 9\n", "could mean"),
        ("1 2 1 1\n2 3 1 1\n1 3 2 1\n", "could mean"),
        ("1 5 1 6 1\n1 6 1 7 1\n2 5 2 7 1\n", "--format layer-u-layer-v"),
        ("1 1 2 1 1\n2 1 3 1 1\n1 1 3 2 1\n", "line 3: the edge joins '1' on layer '1' to '3'"),
        ("a x b x\nb x c x\nc x a y\nc y b y\n", "line 3: the edge joins"),
        ("source,target,layer\na,b,x\nb,c\n", "line 3: expected 3 columns, found 2"),
        ("source,target,layer\na,b,x\nLee, A,c,x\n", "line 3: expected 3 columns, found 4"),
        ("source,target,layer\na,b,x\nb,,x\n", "line 3: a vertex is missing"),
        ("x a b\nx b c\nx c d\ny New York a\ny a c\n", "line 4: expected 3 columns"),
        ("1 2\n1 1 3\n1 3 4\n2 1 4\n", "line 1: expected 3 columns"),
        ("Quelle,Ziel,Schicht\n" + BODY, "line 1: this could be a header or an edge"),
        (
            "source,target,year\na,b,2020\n",
            "'year' could hold the layers.*--columns source,target,year",
        ),
        ("source,layer,weight\na,x,1\n", "line 1: the header must name"),
        ("source,target,layer\n", "no edges"),
        ("a.edges;A;lay.txt\nb.edges;B;lay.txt\n", "lists files"),
        ("1 2 3 4 5 6\n2 3 4 5 6 7\n", "2 to 5 columns, not 6"),
        ("# only a remark\n", "no edges"),
        ("", "empty"),
    ],
)
def test_doubtful_lists_are_refused_with_the_cause(files, text, cause):
    with pytest.raises(InputError, match=cause):
        load(files(net_txt=text))


@pytest.mark.parametrize(
    ("format", "edges"),
    [
        ("layer-u-v", {"1": {"23"}, "2": {"13"}}),
        ("u-v-layer", {"3": {"12"}, "1": {"23"}}),
        ("U-V", {"1": {"12", "23"}}),
    ],
)
def test_a_format_settles_the_columns(files, format, edges):
    assert named_edges(load_one(files(n_edges="1 2 3\n2 3 1\n"), format).network) == edges


def test_a_format_may_not_contradict_the_header(files):
    with pytest.raises(InputError, match="contradicts"):
        load(files(n_csv="source,target,layer\n" + BODY), "layer-u-v")
    with pytest.raises(InputError, match="no format 'xml'"):
        load(files(n_csv=BODY), "xml")


def test_the_notice_counts_what_the_model_cannot_hold(files):
    text = "a x b x 1\nb x a x 2\na x b x 0\nc x c x 1\na x a y 1\nb x c x 1\n"
    loaded = load_one(files(n_edges=text), "muxviz")
    assert loaded.notes == (
        "merged the two directions of 1 edge",
        "dropped 1 loop",
        "dropped 1 link between a vertex's copies",
        "dropped 1 edge of weight 0",
        "ignored the other weights",
    )
    assert named_edges(loaded.network) == {"x": {"ab", "bc"}, "y": set()}


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        ("a,b,work\nb,c,Work", "similar layer names 'work' and 'Work'"),
        ("a,b,x\nb,NA,x", "'NA' for a vertex name"),
        ("1,2,x\n2,Total,x", "'Total' for a vertex name among numbers"),
        ("1,2,x\n2,5,x", "left out 2 numbers below 5"),
        ("a,b,x\n#c,a,x", "skipped 1 comment from line 3"),
    ],
)
def test_suspicious_names_are_pointed_out(files, rows, note):
    assert note in load_one(files(n_csv=f"source,target,layer\n{rows}\n")).notice


def test_names_that_look_like_syntax_are_names(files):
    assert load_one(files(n_csv="from,to\n#a,#b\n#b,c\n")).network.names == ("#a", "#b", "c")
    assert load_one(files(n_edges="u v\nv w\n")).network.edge_count == 2
    assert load_one(files(n_edges="red u v\nred v w\nblue u w\n")).network.edge_count == 3


def test_numbers_sort_as_numbers_however_they_are_written(files):
    network = load_one(files(n_edges="1.0e+01 2.0\n2 1\n")).network
    assert (network.names, network.layers) == (("1", "2", "10"), (((0, 1), (1, 2)),))


def test_networkx_edge_lists(tmp_path):
    graph = nx.path_graph(4)
    nx.set_edge_attributes(
        graph, {(0, 1): {"weight": 2, "colour": "red"}, (1, 2): {"a": 1, "b": 2}}
    )
    nx.write_edgelist(graph, tmp_path / "g.edges")
    assert load_one(tmp_path / "g.edges").network.layers == (tuple(graph.edges),)


def test_companions_give_names_isolated_vertices_and_empty_layers(files):
    path = files(
        t_multiplex_edges="1 0 1 1\n2 1 2 1\n",
        t_nodes_txt="nodeID nodeLabel nodeLat\n0 x 5\n1 New Cross 5\n2 x 5\n3 alone 5\n",
        t_layers_txt="layerID layerLabel\n1 Tube (all, merged)\n2 bus, red\n3 boat, slow\n",
    )
    for network in (load_one(path).network, load_one(path.parent).network):
        assert network.names == ("x (0)", "New Cross", "x (2)", "alone")
        assert network.layer_names == ("Tube (all, merged)", "bus, red", "boat, slow")
        assert network.layers == (((0, 1),), ((1, 2),), ())


def test_only_a_label_column_names_vertices(files):
    path = files(t_multiplex_edges="1 1 2\n", t_nodes_txt="nodeID nodeCity\n1 4\n2 4\n3 7\n")
    assert load_one(path).network.names == ("1", "2", "3")


def test_an_unlisted_vertex_is_refused(files):
    path = files(t_multiplex_edges="1 1 2\n1 2 9\n", t_nodes_txt="1 a\n2 b\n")
    with pytest.raises(InputError, match="line 2: the vertex '9' is not in the nodes file"):
        load(path)


def test_a_folder_orders_its_layers_and_keeps_thresholds(files):
    folder = files(
        G_10_edges="",
        G_2_edges="2 1\n",
        Threshold_2_edges="1 1\n2 2\n3 0\n",
        Threshold_10_edges="3 5\n2 4\n1 3\n",
        README_txt="Some words here.\n",
        plot_png="",
    ).parent
    loaded = load_one(folder)
    assert loaded.network.layer_names == ("G_2", "G_10")
    assert (loaded.network.n, loaded.network.layers) == (3, (((0, 1),), ()))
    assert loaded.thresholds == [[1, 3], [2, 4], [0, 5]]
    assert "plot.png" in loaded.notice


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({"b_edges": "1 1 2 1\n1 2 3 1\n"}, "may have a layer column"),
        ({"b_edges": "2 1 2\n2 2 3\n"}, "may have a layer column"),
        ({"b_csv": "a,b,x\nb,c,y\n"}, "may have a layer column"),
        ({"a_csv": "1,2\n"}, "already gives the layer"),
        ({"threshold_z_txt": "1 1\n"}, "match no single layer"),
        ({"threshold_a_txt": "1 1\n2 -1\n"}, "line 2: expected a vertex and its threshold"),
        ({"threshold_a_txt": "1 1\n1 2\n"}, "line 2: vertex '1' already has"),
    ],
)
def test_doubtful_folders_are_refused(files, extra, cause):
    with pytest.raises(InputError, match=cause):
        load(files(a_edges="1 2\n", **extra).parent)


def test_mpx_sections():
    text = (
        "#VERSION\n3.0\n#type\nMultilayer\n#LAYERS\nx,x,DIRECTED\ny,y,UNDIRECTED\nx,y,DIRECTED\n"
        "z,z,UNDIRECTED\n#EDGE ATTRIBUTES\nx,x,w,NUMERIC\n#ACTORS\nalone\n#VERTICES\nidle,y\n"
        "#EDGES\na,x,b,x,3\na,x,a,y\nb,y,c,y\n"
    )
    loaded = parse(text, Format.MPX)
    assert loaded.network.names == ("alone", "idle", "a", "b", "c")
    assert named_edges(loaded.network) == {"x": {"ab"}, "y": {"bc"}, "z": set()}
    assert loaded.network.layers == (((2, 3),), ((3, 4), (4, 3)), ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#TYPE multilayer\n#EDGES\na,x,b,y\n", "line 3: the edge joins"),
        ("#EDGES\na,x,b,x\n", "line 2: .*#TYPE multilayer"),
        ("#EDGES\na,b\n", "line 2: expected actor,actor,layer"),
        ("#ACTORS\na\n#EGDES\na,b,x\n", "line 3: '#EGDES' is not a section"),
        ("#ACTORS\na\n#egdes\na,b,x\n", "line 3: '#egdes' is not a section"),
        ("#LAYERS\nx,UNDIRECTED\na,b,x\n", "line 3: expected a layer's name"),
        ("#ACTORS\na\na,b,x\n", "line 3: .*is #EDGES missing"),
        ("#TYPE\ntemporal\n", "line 2: the type"),
        ("source,target,layer\na,b,x\n", "no header row"),
    ],
)
def test_bad_mpx(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text, Format.MPX)


@given(networks(max_n=6))
def test_written_networks_read_back(network):
    edges = [(i + 1, u, v) for i, layer in enumerate(network.layers) for u, v in layer]
    edges += [(i + 1, v, v) for i in range(network.k) for v in range(network.n)]
    for format, pattern in [
        (Format.LAYER_U_V, "{0} {2} {1}"),
        (Format.U_V_LAYER, "{1};{2};{0};2,5"),
        (Format.MUXVIZ, "{1}\t{0}\t{2}\t{0}\t1"),
        (Format.LAYER_U_LAYER_V, "{0},{1},{0},{2}"),
    ]:
        read = parse("\n".join(pattern.format(*e) for e in edges), format).network
        assert (read.n, read.layers, read.names) == (network.n, network.layers, None)
    words = [nx.to_graph6_bytes(graph).decode() for graph in network.to_graphs()]
    assert parse_graph6("".join(words), "f", None)[0].network.layers == network.layers


@pytest.mark.parametrize("seed", range(40))
def test_a_guessed_column_order_is_never_wrong(seed):
    random = Random(seed)
    n, k = random.choice([8, 30, 100]), random.randint(1, 4)
    edges = [(random.randint(1, k), *random.sample(range(1, n), 2)) for _ in range(4 * n)]
    readings = [
        (Format.LAYER_U_V, "{0} {1} {2}"),
        (Format.LAYER_U_V, "{0} {1} {2} 1"),
        (Format.U_V_LAYER, "{1} {2} {0}"),
        (Format.U_V_LAYER, "{1} {2} {0} 1"),
        (Format.U_V, "{1} {2} {0}"),
        (Format.MUXVIZ, "{1} {0} {2} {0}"),
        (Format.MUXVIZ, "{1} {0} {2} {0} 1"),
        (Format.LAYER_U_LAYER_V, "{0} {1} {0} {2} 1"),
        (Format.LAYER_U_LAYER_V, "{0} {1} {0} {2}"),
    ]
    for format, pattern in readings:
        text = "\n".join(pattern.format(*edge) for edge in edges)
        try:
            guessed = parse(text, None).network
        except InputError as error:
            guessed = str(error)
        if isinstance(guessed, str):
            assert f"--format {format}" in guessed
            assert n < 30 or format != Format.LAYER_U_V
        else:
            assert guessed == parse(text, format).network


def test_graph6_lines_are_layers_or_networks(files):
    path = files(n_g6="Bw\nBg\n")
    assert [entry.network.k for entry in load(path)] == [2]
    assert [network.k for network in read_networks(path)] == [1, 1]
    assert [entry.network.k for entry in load(files(n_txt="Bw Bg\nA_ A? A_\n"))] == [2, 3]
    for text, cause in [("Bw\nA_\n", "line 2: this layer has 2"), ("Bw\nBww\n", "line 2: 'Bww'")]:
        with pytest.raises(InputError, match=cause):
            load(files(n_g6=text))


def test_batches_name_the_bad_line(files):
    good = json.dumps({"n": 2, "layers": [[[0, 1]]]})
    entries = load(files(b_jsonl=f"{good}\n\n{good}\n"))
    assert [(entry.place[-6:], entry.in_batch) for entry in entries] == [
        ("line 1", True),
        ("line 3", True),
    ]
    with pytest.raises(InputError, match="2 networks, where one"):
        read_network(files(b_jsonl=f"{good}\n{good}\n"))
    with pytest.raises(InputError, match="line 2: layer 1, edge"):
        load(files(b_jsonl=f"{good}\n{good.replace('1', '5')}\n"))


@pytest.mark.parametrize(
    ("text", "layers"),
    [("Bw\nBg Bw\n", [1, 2]), ('{\n"n": 1,\n"layers": [[]]}', [1]), (BODY, [2])],
)
def test_standard_input(text, layers):
    code = "from verify.multilayer.formats.reader import load;"
    code += "print([e.network.k for e in load('-')])"
    run = subprocess.run([sys.executable, "-c", code], input=text, capture_output=True, text=True)
    assert run.stdout.strip() == str(layers)


def test_options_take_names(files, capsys):
    path = str(files(n_csv='source,target\n"Lee, A",b\nb,c\nc,b\n'))
    for values in (["Lee, A", "c"], ['"Lee, A", c']):
        assert NetworkOptions(unknown=values).load_one(path).network.unknown == (0, 2)
    assert capsys.readouterr().err.count("note:") == 2
    assert NetworkOptions(master="or, AND,or").load_one(path).network.masters == ("or", "and", "or")
    with pytest.raises(InputError, match="no vertex named 'z'"):
        NetworkOptions(unknown=["z"]).load_one(path)


PIECES = [
    *'\n\n,; \t"#%-.{}:~0129',
    "source",
    "layer",
    "#EDGES",
    "#TYPE",
    "1e999",
    "sep=",
    "²",
    "é",
]


def mutated(text, random):
    for _ in range(random.randint(1, 5)):
        at = random.randint(0, len(text))
        text = text[:at] + random.choice([*PIECES, ""]) + text[at + random.choice([0, 1, 4, 30]) :]
    return text


@pytest.mark.parametrize("rounds", [150, pytest.param(2_000, marks=pytest.mark.slow)])
def test_damaged_files_give_a_sound_network_or_an_input_error(tmp_path, rounds):
    random = Random(rounds)
    samples = {
        path.relative_to(EXAMPLES): path.read_text()
        for path in sorted(EXAMPLES.glob("office*")) + sorted(EXAMPLES.glob("office/*"))
        if path.is_file()
    }
    samples |= {"g.g6": "Bw\nBg\n:Bd\n", "m.edges": "1 1 2 1 1\n2 2 3 2 1\n1 1 1 2 1\n"}
    (tmp_path / "office").mkdir()
    for name, text in samples.items():
        (tmp_path / name).write_text(text)
    for name, text in samples.items():
        path = tmp_path / name
        entry = path.parent if path.parent != tmp_path else path
        if path.stem.endswith(("_nodes", "_layers")):
            entry = tmp_path / "office_multiplex.edges"
        for _ in range(rounds):
            path.write_text(mutated(text, random), encoding="utf-8")
            try:
                network = load(entry, random.choice([None] * 20 + list(Format)))[0].network
            except InputError:
                continue
            assert network.from_json(network.to_json()) == network
        path.write_text(text)


@pytest.mark.parametrize(("name", "ending"), [("office", ""), ("office_multiplex.edges", ".gz")])
def test_packed_files_keep_their_companions_and_layer_names(name, ending, tmp_path):
    for file in [*EXAMPLES.glob("office_*"), *EXAMPLES.glob("office/*")]:
        packed = tmp_path / f"{file.relative_to(EXAMPLES)}.gz"
        packed.parent.mkdir(exist_ok=True)
        packed.write_bytes(gzip.compress(file.read_bytes()))
    plain, packed = load_one(EXAMPLES / name), load_one(tmp_path / (name + ending))
    assert (packed.network, packed.thresholds) == (plain.network, plain.thresholds)


@pytest.mark.parametrize(
    "text",
    [
        "Eve,Dev,Cleo,Ben,Ada\n1,0,0,0,0\n0,1,1,0,0\n",
        "Eve,Dev,Cleo,Ben,Ada,Remarks\n1,0,0,0,0,\n0,1,1,0,0,\n",
        "Eve,Dev,Cleo,Ben,Ada,Remarks\n1,0,0,0,0,\n0,1,1,0,0,checked\n",
        ",Eve,Dev,Cleo,Ben,Ada\n0,1,0,0,0,0\n1,0,1,1,0,0\n",
    ],
)
def test_a_header_orders_the_states_whatever_else_it_names(files, text):
    office = read_network(EXAMPLES / "office.mpx")
    assert read_configurations(files(set_csv=text), office) == ["00001", "00110"]


@pytest.mark.parametrize("row", ["1,0,0,0,0", "7,1,0,0,0,0,1", "7,1,0,x,0,0"])
def test_a_row_of_states_must_fit_its_header(files, row):
    office = read_network(EXAMPLES / "office.mpx")
    with pytest.raises(InputError, match="line 2: expected"):
        read_configurations(files(set_csv=f"id,Eve,Dev,Cleo,Ben,Ada\n{row}\n"), office)


@pytest.mark.parametrize(
    ("names", "text"),
    [
        ("abc", "c,b,A.,Remarks\n1,0,0,\n0,1,1,\n"),
        ("abc", "a,b,c,a\n1,0,0,0\n"),
        ("01", "0,1,checked\n1,1,checked\n"),
    ],
)
def test_a_doubtful_header_of_states_is_refused(files, names, text):
    network = Network.from_json({"n": len(names), "layers": [[]], "names": list(names)})
    with pytest.raises(InputError, match="line 1: expected"):
        read_configurations(files(set_csv=text), network)


@pytest.mark.parametrize(("title", "separator"), [("", ","), ("", "\t"), ("My layers\n", ";")])
def test_a_list_of_layer_files_is_not_taken_for_edges(files, title, separator):
    rows = "one.txt;Trade;layout.txt\ntwo.txt;Kin;layout.txt\n".replace(";", separator)
    path = files(list_txt=title + rows)
    with pytest.raises(InputError, match="muxViz"):
        load_one(path)
    assert load_one(path, "u-v-layer").network.edge_count == 2


@pytest.mark.parametrize("text", ["", "nodeID nodeLabel\n"])
def test_an_empty_list_of_vertices_is_refused(files, text):
    with pytest.raises(InputError, match=r"n_nodes\.txt: the file lists nothing"):
        load_one(files(n_edges="1 2\n2 3\n", n_nodes_txt=text))


def test_a_matrix_with_a_gap_is_pointed_to_its_format(files):
    path = files(m_csv="0,NA,0,1\n1,0,1,0\n0,1,0,0\n1,0,0,0\n")
    with pytest.raises(InputError, match="or --format matrix"):
        load_one(path)
    with pytest.raises(InputError, match="line 1: 'NA' is no number"):
        load_one(path, "matrix")
