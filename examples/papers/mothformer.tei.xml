<?xml version="1.0" encoding="UTF-8"?>
<!-- MADE UP as an example for kgbuild. The paper, its authors, its results and its references do not exist. -->
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title level="a" type="main">MothFormer: Attending to Wing Patterns</title></titleStmt>
      <publicationStmt><date type="published" when="2020"/></publicationStmt>
      <sourceDesc>
        <biblStruct>
          <analytic>
            <author><persName><forename>Mirei</forename><surname>Castellane</surname></persName></author>
            <author><persName><forename>Anselm</forename><surname>Tuckerby</surname></persName></author>
          </analytic>
        </biblStruct>
      </sourceDesc>
    </fileDesc>
    <profileDesc>
      <abstract>
        <p>The marks that identify a moth lie far apart on its wings. We introduce MothFormer, a model that relates
          distant patches to each other. MothFormer sets a new state of the art in species recognition with half the
          parameters.</p>
      </abstract>
    </profileDesc>
  </teiHeader>
  <text>
    <body>
      <div>
        <head n="1">Introduction</head>
        <p>Convolutional models such as DeepMoth <ref type="bibr" target="#b0">[1]</ref> see only a small part of
          the wing at a time. We propose MothFormer, which compares every patch of the left wing with every patch of
          the right. To our knowledge, MothFormer is the first model to exploit this symmetry.</p>
      </div>
      <div>
        <head n="2">Related Work</head>
        <p>The first learned model for this problem was MothNet <ref type="bibr" target="#b1">[2]</ref>. In language
          processing, models such as BERT have shown the value of long-range context. Butterflies have their own
          benchmarks, such as the Papilio-5K dataset, which others have used for daylight images.</p>
      </div>
      <div>
        <head n="3">Method</head>
        <p>MothFormer cuts the image into patches and feeds them to a Transformer. We apply dropout with a rate of
          0.1. We optimise MothFormer with Adam for ninety epochs.</p>
      </div>
      <div>
        <head n="4">Experiments</head>
        <p>We train and test on the LightTrap-20K dataset <ref type="bibr" target="#b2">[3]</ref> and the
          AlpineMoths dataset. Our baselines are DeepMoth <ref type="bibr" target="#b0">[1]</ref> and HawkBoost
          <ref type="bibr" target="#b3">[4]</ref>. MothFormer outperforms DeepMoth by five points of accuracy, as
          shown in Table 1.</p>
      </div>
      <div>
        <head n="5">Conclusion</head>
        <p>We presented MothFormer, which shows that wing symmetry is a strong cue.</p>
      </div>
      <figure type="table">
        <head>Table 1</head>
        <figDesc>Comparison with previous methods (accuracy).</figDesc>
        <table>
          <row><cell>Method</cell><cell>LightTrap-20K</cell><cell>AlpineMoths</cell></row>
          <row><cell>HawkBoost [4]</cell><cell>69.0</cell><cell>60.2</cell></row>
          <row><cell>DeepMoth [1]</cell><cell>82.6</cell><cell>75.9</cell></row>
          <row><cell>MothFormer (ours)</cell><cell>87.9</cell><cell>81.4</cell></row>
        </table>
      </figure>
    </body>
    <back>
      <div type="references">
        <listBibl>
          <biblStruct xml:id="b0">
            <analytic>
              <title level="a" type="main">DeepMoth: Residual Features for Fine-Grained Image Classification of Moths</title>
              <author><persName><forename>Tomas</forename><surname>Okonedo</surname></persName></author>
            </analytic>
            <monogr><imprint><date type="published" when="2018"/></imprint></monogr>
          </biblStruct>
          <biblStruct xml:id="b1">
            <analytic>
              <title level="a" type="main">MothNet: Recognising Night-Flying Insects from Light-Trap Images</title>
              <author><persName><forename>Ilse</forename><surname>Varnhagen</surname></persName></author>
            </analytic>
            <monogr><imprint><date type="published" when="2016"/></imprint></monogr>
          </biblStruct>
          <biblStruct xml:id="b2">
            <analytic>
              <title level="a" type="main">Twenty Thousand Nights at the Light Trap</title>
              <author><persName><forename>Noor</forename><surname>Haddeby</surname></persName></author>
            </analytic>
            <monogr><imprint><date type="published" when="2014"/></imprint></monogr>
          </biblStruct>
          <biblStruct xml:id="b3">
            <analytic>
              <title level="a" type="main">Counting Hawk Moths with Boosted Trees</title>
              <author><persName><forename>Edda</forename><surname>Morrowin</surname></persName></author>
            </analytic>
            <monogr><imprint><date type="published" when="2017"/></imprint></monogr>
          </biblStruct>
        </listBibl>
      </div>
    </back>
  </text>
</TEI>
