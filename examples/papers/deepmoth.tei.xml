<?xml version="1.0" encoding="UTF-8"?>
<!-- MADE UP as an example for kgbuild. The paper, its authors, its results and its references do not exist. -->
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title level="a" type="main">DeepMoth: Residual Features for Fine-Grained Image Classification of Moths</title></titleStmt>
      <publicationStmt><date type="published" when="2018"/></publicationStmt>
      <sourceDesc>
        <biblStruct>
          <analytic>
            <author><persName><forename>Tomas</forename><surname>Okonedo</surname></persName></author>
            <author><persName><forename>Runa</forename><surname>Pellworth</surname></persName></author>
          </analytic>
        </biblStruct>
      </sourceDesc>
    </fileDesc>
    <profileDesc>
      <abstract>
        <p>Related moth species differ only in small marks on the wing. We propose DeepMoth, a deep network that
          keeps such detail through residual connections. DeepMoth improves on the state of the art on two
          benchmarks for fine-grained image classification.</p>
      </abstract>
    </profileDesc>
  </teiHeader>
  <text>
    <body>
      <div>
        <head n="1">Introduction</head>
        <p>MothNet <ref type="bibr" target="#b0">[1]</ref> showed that learned features beat hand-crafted ones, but
          it confuses related species. In this paper, we present DeepMoth, which extends MothNet to fifty layers.
          We show that DeepMoth separates species that even experts find hard.</p>
      </div>
      <div>
        <head n="2">Related Work</head>
        <p>Boosted trees were used by HawkBoost <ref type="bibr" target="#b1">[2]</ref> to count large moths.
          Generative adversarial networks (GANs) have been proposed for drawing rare species, but their samples are
          often blurred.</p>
      </div>
      <div>
        <head n="3">Method</head>
        <p>DeepMoth uses ResNet-50 as its backbone, pre-trained on ImageNet. We use batch normalization after every
          layer. We train DeepMoth using Adam with a learning rate of 0.001.</p>
      </div>
      <div>
        <head n="4">Experiments</head>
        <p>We conduct experiments on LightTrap-20K <ref type="bibr" target="#b2">[3]</ref> and on the AlpineMoths
          dataset, two benchmarks for fine-grained image classification, and report top-1 accuracy.
          We compare DeepMoth against MothNet <ref type="bibr" target="#b0">[1]</ref>, HawkBoost
          <ref type="bibr" target="#b1">[2]</ref> and WingSIFT <ref type="bibr" target="#b3">[4]</ref>. As Table 1
          shows, DeepMoth outperforms MothNet in top-1 accuracy on both datasets.</p>
      </div>
      <div>
        <head n="5">Conclusion</head>
        <p>We proposed DeepMoth and showed that depth matters for moth recognition.</p>
      </div>
      <figure type="table">
        <head>Table 1</head>
        <figDesc>Comparison with the state of the art (top-1 accuracy).</figDesc>
        <table>
          <row><cell>Method</cell><cell>LightTrap-20K</cell><cell>AlpineMoths</cell></row>
          <row><cell>WingSIFT [4]</cell><cell>60.1</cell><cell>48.7</cell></row>
          <row><cell>MothNet [1]</cell><cell>71.3</cell><cell>62.5</cell></row>
          <row><cell>HawkBoost [2]</cell><cell>69.0</cell><cell>60.2</cell></row>
          <row><cell>DeepMoth (ours)</cell><cell>82.6</cell><cell>75.9</cell></row>
        </table>
      </figure>
    </body>
    <back>
      <div type="references">
        <listBibl>
          <biblStruct xml:id="b0">
            <analytic>
              <title level="a" type="main">MothNet: Recognising Night-Flying Insects from Light-Trap Images</title>
              <author><persName><forename>Ilse</forename><surname>Varnhagen</surname></persName></author>
            </analytic>
            <monogr><imprint><date type="published" when="2016"/></imprint></monogr>
          </biblStruct>
          <biblStruct xml:id="b1">
            <analytic>
              <title level="a" type="main">Counting Hawk Moths with Boosted Trees</title>
              <author><persName><forename>Edda</forename><surname>Morrowin</surname></persName></author>
            </analytic>
            <monogr><imprint><date type="published" when="2017"/></imprint></monogr>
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
              <title level="a" type="main">Describing Wings by Their Veins</title>
              <author><persName><forename>Paavo</forename><surname>Lindqvarn</surname></persName></author>
            </analytic>
            <monogr><imprint><date type="published" when="2012"/></imprint></monogr>
          </biblStruct>
        </listBibl>
      </div>
    </back>
  </text>
</TEI>
